#pragma once

#include <iosfwd>
#include <span>

#include "analysis/analysis.h"
#include "cli/json.h"
#include "cli/patterns.h"

namespace bankscope::cli {

Json jsonOf(const Counts& counts);
Json jsonOf(std::span<const SourceFile> files, std::span<const Diagnostic> diagnostics);

/// The report of `analyze --json`. Its `sites` are the trace's, in order.
Json jsonOf(const Analysis& analysis);
void printReportJson(std::ostream& stream, const Analysis& analysis);

/// A line of `predict`.
Json jsonOf(const Pattern& pattern, const Arch& arch);

}  // namespace bankscope::cli
