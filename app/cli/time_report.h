#pragma once

#include <iosfwd>

#include "io/json.h"
#include "timing/times.h"

// The time of a whole kernel, as `time` and `fix --time` print it.

namespace bankscope::cli {

void printTimes(std::ostream& out, const GridTimes& times);

/// All that concerns the original kernel.
io::Json timesJson(const GridTimes& times);
io::Json versionJson(const KernelTime& original, const VersionTime& version);

}  // namespace bankscope::cli
