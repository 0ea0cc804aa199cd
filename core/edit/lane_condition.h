#pragma once

#include <optional>
#include <string>

#include "model/lanes.h"

namespace bankscope {

/// Finds a short condition on `lane` that holds for exactly these lanes, such as "lane < 16" or "lane % 2 == 0 && lane
/// < 8". The mask must be neither empty nor full. Returns nothing if it would take more than two comparisons.
std::optional<std::string> conditionFor(LaneMask lanes);

}  // namespace bankscope
