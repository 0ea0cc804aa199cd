#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "pipeline/analysis.h"
#include "replay/replay.h"

namespace bankscope::cli {

/// A column that a command adds to the table of sites, after the predicted counts.
struct ExtraColumn {
  std::string heading;
  /// One for each site as written.
  std::vector<std::string> sites;
  std::string writtenTotal;
  std::string compiledTotal;
};

/// Prints the verdict, the table of sites and the cause of each conflict, but no diagnostics. Prints nothing for a
/// broken script.
void printReport(std::ostream& stream, const Analysis& analysis, std::span<const ExtraColumn> extraColumns = {});

/// Prints the report of `analyze` with columns for the measured cycles, followed by notes on how they compare.
void printMeasuredReport(std::ostream& stream, const Analysis& analysis, const Replay& replay);

}  // namespace bankscope::cli
