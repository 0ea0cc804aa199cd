#pragma once

#include <iosfwd>

#include "pipeline/analysis.h"
#include "replay/replay.h"

namespace bankscope::cli {

/// Prints the report on an exact analysis that is not broken. With a replay, it has the measured cycles too.
void printInstructionReport(std::ostream& stream, const Analysis& analysis, const Replay* replay);

}  // namespace bankscope::cli
