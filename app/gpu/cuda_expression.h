#pragma once

#include <optional>
#include <string>

#include "pipeline/analysis.h"

namespace bankscope {

/// Translates an index expression into the CUDA function `elementOfThread`, which returns -1 for an inactive lane.
/// Returns nothing if the script is not an index expression, or if nvcc might reject it or give it another meaning.
std::optional<std::string> expressionAsCuda(const Analysis& analysis);

}  // namespace bankscope
