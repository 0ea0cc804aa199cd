#pragma once

#include <iosfwd>

#include "analysis/analysis.h"
#include "analysis/replay/replay.h"
#include "cli/json.h"

namespace bankscope::cli {

/// `cycles`, `spread` and `agreement`.
Json jsonOf(const Comparison& comparison);

/// The output of `measure --json`, which is also how the window saves results. The measurement is of the plan.
void printMeasuredJson(std::ostream& stream, const Analysis& analysis, const ReplayPlan& plan,
                       const Measurement& measurement);

/// `analyze`'s report with measured columns, and what they mean.
void printMeasuredReport(std::ostream& stream, const Analysis& analysis, const Replay& replay);

/// If the script is for another GPU than this one, says so and how to switch.
void warnOfMismatch(std::ostream& stream, const Arch& arch, const Device& device);

}  // namespace bankscope::cli
