#pragma once

#include <optional>
#include <string>

#include "model/lanes.h"

namespace bankscope {

/// A short condition on `lane` that holds for exactly these lanes, which are some but not all: "lane < 16",
/// "lane % 2 == 0 && lane < 8". None if it would take more than two comparisons.
std::optional<std::string> conditionFor(LaneMask lanes);

}  // namespace bankscope
