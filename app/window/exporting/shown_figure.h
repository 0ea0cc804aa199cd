#pragma once

#include "figure/export/figure.h"
#include "figure/export/subject.h"
#include "window/session.h"

namespace bankscope {

/// Returns what the session shows as a figure's subject. The session must have an analysis.
FigureSubject subjectOf(const Session& session);

/// Returns what a figure of the session is made from. Only a figure as compiled uses the machine code, so that a figure
/// as written can be made again without a compiler.
FigureSource figureSourceOf(const Session& session);

tl::expected<void, std::string> putOnClipboard(const Figure& figure);

/// Puts the present view on the clipboard at twice the screen's size, and says so in a notice.
void copyFigure(Session& session);

}  // namespace bankscope
