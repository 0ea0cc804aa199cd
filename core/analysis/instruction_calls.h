#pragma once

#include <vector>

#include "analysis/report.h"
#include "trace/site_map.h"

namespace bankscope {

/// For each instruction of machine code: its place in the user's code, and then the calls that lead there, from the
/// innermost outward. The locations have no `caller`, since they may come from either reading.
///
/// Line information alone would blame the wrong call. ptxas writes none between two instructions of one line, so where
/// two calls of a function are compiled side by side, both get the first call's. Where the source reader knows the
/// calls, an instruction therefore goes to the one that asks for the same addresses, or to none if that is in doubt.
std::vector<std::vector<Location>> chainsOfInstructions(const Reading& written, const Reading& compiled,
                                                        const SiteMap& map);

}  // namespace bankscope
