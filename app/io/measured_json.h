#pragma once

#include <iosfwd>

#include "io/json.h"
#include "pipeline/analysis.h"
#include "replay/replay.h"

namespace bankscope::io {

/// `cycles`, `spread` and `agreement`.
Json jsonOf(const Comparison& comparison);

/// The output of `measure --json`, which is also how the window saves measurements. The measurement is of the plan.
void printMeasuredJson(std::ostream& stream, const Analysis& analysis, const ReplayPlan& plan,
                       const Measurement& measurement);

/// The key `measured` for a timing, with its latency; or with no timing, `not_measured` and the reason too.
Json measuredJson(const tl::expected<SiteTiming, std::string>& timing);

}  // namespace bankscope::io
