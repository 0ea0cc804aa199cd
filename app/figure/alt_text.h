#pragma once

#include <QString>

#include "figure/view.h"

namespace bankscope {

/// What a view shows, in plain sentences, for those who cannot see it. It tells no more than the picture does.
QString altTextOf(ViewKind view, const Scene& scene, AnswerMode answerMode, std::optional<int> served);

}  // namespace bankscope
