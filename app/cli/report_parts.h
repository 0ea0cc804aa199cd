#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "analysis/report.h"
#include "replay/replay.h"

// What the report on source and the report on machine code have in common.

namespace bankscope::cli {

using Row = std::vector<std::string>;

/// Adds the cells for requests, wavefronts, conflicts and cycles.
void appendCounts(Row& row, const Counts& counts);

/// "12" in the script, and "tile.cuh:12" elsewhere.
std::string lineCellOf(const Sources& sources, const Location& location);

/// Takes what each row of a table costs, and returns the rows with the most conflicts, in their order. A table's only
/// row is explained even if it has none.
std::vector<std::size_t> rowsToExplain(std::span<const SiteReport> rows);

/// Says which GPU ran the replay, and whether it agrees.
std::string replaySentence(const Replay& replay);

/// Prints where a request stands, and why it costs what it does. `chain` has its place, and then the calls that lead
/// there.
void printCause(std::ostream& stream, const Trace& trace, RequestId request, std::span<const Location> chain);

}  // namespace bankscope::cli
