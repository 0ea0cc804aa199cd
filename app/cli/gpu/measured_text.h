#pragma once

#include <iosfwd>

#include "cli/console.h"
#include "pipeline/analysis.h"
#include "replay/replay.h"

namespace bankscope::cli {

/// `analyze`'s report with measured columns, and what they mean.
void printMeasuredReport(std::ostream& stream, const Analysis& analysis, const Replay& replay);

/// If the script is for another GPU than this one, says so and how to switch.
void noteMismatch(const Console& console, const Arch& arch, const Device& device);

}  // namespace bankscope::cli
