#pragma once

#include "figure/export/subject.h"
#include "window/session.h"

namespace bankscope {

/// What the session shows, as a figure's subject. It must have an analysis.
FigureSubject subjectOf(const Session& session);

}  // namespace bankscope
