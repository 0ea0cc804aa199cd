#include "cli/report_parts.h"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "analysis/explain/explain.h"
#include "cli/diagnostics.h"
#include "io/terminal_text.h"
#include "replay/wording.h"
#include "trace/numbers.h"

namespace bankscope::cli {
namespace {

/// Shows the call of the function that holds the place, and then the call in the kernel if that is another.
void printCalls(std::ostream& stream, const Sources& sources, std::span<const Location> chain) {
  if (chain.size() < 2) return;
  std::vector calls{chain[1]};
  if (chain.size() > 2) calls.push_back(chain.back());
  for (Location& call : calls) {
    LineFinder(sources).markLine(call);
    stream << fmt::format("{}: called from here\n{}", placeOf(sources, call), excerptOf(sources, call));
  }
}

}  // namespace

void appendCounts(Row& row, const Counts& counts) {
  for (const std::int64_t count : {counts.requests, counts.wavefronts, counts.conflicts, counts.cycles}) {
    row.push_back(grouped(count));
  }
}

std::string lineCellOf(const Sources& sources, const Location& location) {
  if (sources.isScript(location.file)) return std::to_string(location.line);
  return fmt::format("{}:{}", sources.fileNameOf(location), location.line);
}

std::vector<std::size_t> rowsToExplain(std::span<const SiteReport> rows) {
  constexpr std::size_t mostExplained = 8;
  const auto conflicts = [&](std::size_t row) { return rows[row].counts.conflicts; };
  std::vector<std::size_t> chosen;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row].worst && (conflicts(row) > 0 || rows.size() == 1)) chosen.push_back(row);
  }
  std::ranges::sort(chosen, {}, [&](std::size_t row) { return std::pair(-conflicts(row), row); });
  chosen.resize(std::min(chosen.size(), mostExplained));
  std::ranges::sort(chosen);
  return chosen;
}

std::string replaySentence(const Replay& replay) {
  return fmt::format("Cycles {} ({}). {}", provenanceOf(replay.provenance), smName(replay.provenance.device.capability),
                     verdictOf(replay));
}

void printCause(std::ostream& stream, const Trace& trace, RequestId request, std::span<const Location> chain) {
  const Site& site = trace.siteOf(request);
  const Request& pattern = trace.patternOf(request);
  const Arch& arch = trace.launch.arch;
  const Explanation explanation =
      explain(pattern, scheduleOf(pattern, arch), arch, site.array ? &trace.arrays[*site.array] : nullptr);
  if (trace.requests.size() > 1) {
    Location place = chain.front();
    LineFinder(trace.sources).markLine(place);
    const std::string access =
        site.pc ? fmt::format("{} at {:#06x}", site.text, *site.pc) : std::string(nameOf(site.op));
    const std::string loops = loopValuesOf(trace, request);
    stream << fmt::format("\n{}: {} by warp {}{}{}: {}\n{}", placeOf(trace.sources, place), access,
                          trace.requests[request].warp, loops.empty() ? "" : " at ", io::printable(loops),
                          explanation.verdict, excerptOf(trace.sources, place));
    printCalls(stream, trace.sources, chain);
  } else {
    stream << '\n';
  }
  stream << "  " << io::printable(explanation.reason) << '\n';
}

}  // namespace bankscope::cli
