#pragma once

#include <optional>
#include <string>

#include "pipeline/analysis.h"

namespace bankscope {

/// An index expression as the CUDA function `elementOfThread`, which gives -1 for a lane that is switched off.
/// None for a script of another form, and for one that nvcc might refuse, or take to mean something else.
std::optional<std::string> expressionAsCuda(const Analysis& analysis);

}  // namespace bankscope
