#pragma once

#include <iosfwd>

#include "analysis/analysis.h"
#include "analysis/replay/replay.h"
#include "cli/json.h"
#include "cli/patterns.h"

namespace bankscope::cli {

/// `cycles`, `spread` and `agreement`.
Json jsonOf(const Comparison& comparison);

/// The output of `measure --json`, which is also how the window saves measurements. The measurement is of the plan.
void printMeasuredJson(std::ostream& stream, const Analysis& analysis, const ReplayPlan& plan,
                       const Measurement& measurement);

/// A line of `predict`, with what was measured.
void printMeasuredPattern(std::ostream& stream, const Pattern& pattern, const Arch& arch, const Reading& reading);

}  // namespace bankscope::cli
