#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "pipeline/analysis.h"
#include "replay/replay.h"

namespace bankscope::cli {

/// A command's own column in the table of sites, after the predicted ones.
struct ExtraColumn {
  std::string heading;
  /// One for each site as written.
  std::vector<std::string> sites;
  std::string writtenTotal;
  std::string compiledTotal;
};

/// The verdict, the table of sites and the cause of each conflict; nothing for a broken script. No diagnostics.
void printReport(std::ostream& stream, const Analysis& analysis, std::span<const ExtraColumn> extraColumns = {});

/// `analyze`'s report with measured columns, and what they mean.
void printMeasuredReport(std::ostream& stream, const Analysis& analysis, const Replay& replay);

}  // namespace bankscope::cli
