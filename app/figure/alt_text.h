#pragma once

#include <QString>

#include "figure/view.h"

namespace bankscope {

/// Describes a view in plain sentences, for readers who cannot see it. It gives away no more of the answer than the
/// picture does.
QString altTextOf(ViewKind view, const Scene& scene, AnswerMode answerMode, std::optional<int> served);

}  // namespace bankscope
