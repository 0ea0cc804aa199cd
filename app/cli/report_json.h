#pragma once

#include <iosfwd>
#include <span>

#include "analysis/analysis.h"
#include "cli/json.h"

namespace bankscope::cli {

Json jsonOf(const Counts& counts);
Json jsonOf(const Totals& totals);
Json jsonOf(std::span<const SourceFile> files, std::span<const Diagnostic> diagnostics);

/// The report of `analyze --json`. Its `sites` are the trace's, in order.
void printReportJson(std::ostream& stream, const Analysis& analysis, const Amend& amend = {});

}  // namespace bankscope::cli
