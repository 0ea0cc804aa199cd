#pragma once

#include "explore/fix/fix.h"

namespace bankscope {

/// Compiles each fix, takes its figures from the machine code, and drops it unless it gains there. For conflicts that
/// only the machine code shows, it names a layout and tries the script's own constants. `exact` must have come from
/// `compiler`, and `search` must be of the same text; for a file of machine code it is empty.
FixSearch confirmFixes(FixSearch search, const Analysis& exact, const Analyzer& compiler,
                       const std::stop_token& stop = {});

/// `times` has a version for each fix. One whose output differs is dropped, and the rest are ranked by what they gain.
FixSearch withTimes(FixSearch search, GridTimes times);

}  // namespace bankscope
