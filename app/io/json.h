#pragma once

#include <iosfwd>
#include <span>

#include <nlohmann/json_fwd.hpp>

#include "pipeline/analysis.h"
#include "replay/replay.h"

namespace bankscope::io {

using Json = nlohmann::ordered_json;

/// Prints indented JSON with a final newline. Bytes that are not UTF-8 become U+FFFD.
void printJson(std::ostream& stream, const Json& json);

/// Like `printJson`, but on one line.
void printJsonLine(std::ostream& stream, const Json& json);

Json jsonOf(const Counts& counts);
Json jsonOf(const Sources& sources, std::span<const Diagnostic> diagnostics);

/// The value of `compiled_from`, for an analysis in which that reading leads.
std::string_view originOfCompiled(ReadingKind leading);

/// The report of `analyze --json`. Its `sites` are those as written, in order.
Json jsonOf(const Analysis& analysis);
void printReportJson(std::ostream& stream, const Analysis& analysis);

/// Returns an object with the keys `cycles`, `spread` and `agreement`.
Json jsonOf(const Comparison& comparison);

/// Prints the output of `measure --json`, which is also the format in which the window saves measurements.
/// `measurement` must have been taken of `plan`.
void printMeasuredJson(std::ostream& stream, const Analysis& analysis, const ReplayPlan& plan,
                       const Measurement& measurement);

/// Returns an object whose key `measured` holds the timing and its latency. Without a timing that is null, and
/// `not_measured` gives the reason.
Json measuredJson(const tl::expected<SiteTiming, std::string>& timing);

}  // namespace bankscope::io
