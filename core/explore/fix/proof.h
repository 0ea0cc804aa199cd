#pragma once

#include <optional>
#include <string>

#include "pipeline/analysis.h"

namespace bankscope::fixing {

/// Says in a clause why an edited script may not do what the original does. Returns nothing if, for this launch, the
/// edited script
///
/// - makes the same accesses in the same order,
/// - keeps each array's bytes distinct and in bounds,
/// - has every load read what the same store wrote,
/// - does the same in global memory, if the script has data, and
/// - has no new diagnostic.
std::optional<std::string> whyNotEquivalent(const Analysis& before, const Analysis& after);

}  // namespace bankscope::fixing
