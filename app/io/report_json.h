#pragma once

#include <iosfwd>
#include <span>

#include "io/json.h"
#include "pipeline/analysis.h"

namespace bankscope::io {

Json jsonOf(const Counts& counts);
Json jsonOf(const Sources& sources, std::span<const Diagnostic> diagnostics);

/// The report of `analyze --json`. Its `sites` are those as written, in order.
Json jsonOf(const Analysis& analysis);
void printReportJson(std::ostream& stream, const Analysis& analysis);

}  // namespace bankscope::io
