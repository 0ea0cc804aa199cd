#pragma once

#include <iosfwd>
#include <span>

#include <nlohmann/json_fwd.hpp>

#include "pipeline/analysis.h"
#include "replay/replay.h"

namespace bankscope::io {

using Json = nlohmann::ordered_json;

/// Indented, with a final newline. Bytes that are not UTF-8 become U+FFFD.
void printJson(std::ostream& stream, const Json& json);

/// The same on one line.
void printJsonLine(std::ostream& stream, const Json& json);

Json jsonOf(const Counts& counts);
Json jsonOf(const Sources& sources, std::span<const Diagnostic> diagnostics);

/// The report of `analyze --json`. Its `sites` are those as written, in order.
Json jsonOf(const Analysis& analysis);
void printReportJson(std::ostream& stream, const Analysis& analysis);

/// `cycles`, `spread` and `agreement`.
Json jsonOf(const Comparison& comparison);

/// The output of `measure --json`, which is also how the window saves measurements. The measurement is of the plan.
void printMeasuredJson(std::ostream& stream, const Analysis& analysis, const ReplayPlan& plan,
                       const Measurement& measurement);

/// The key `measured` for a timing, with its latency; or with no timing, `not_measured` and the reason too.
Json measuredJson(const tl::expected<SiteTiming, std::string>& timing);

}  // namespace bankscope::io
