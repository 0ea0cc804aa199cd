#include "analysis/summary.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/explain/explain.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

std::string costVerdictOf(const Report& report) {
  const Counts total = report.totals.all();
  if (total.conflicts == 0) {
    const std::string wavefronts = counted(total.wavefronts, "wavefront");
    return report.complete ? fmt::format("No conflicts: {} for {}", wavefronts, counted(total.requests, "request"))
                           : fmt::format("Not complete: {} counted so far", wavefronts);
  }
  int ways = 0;
  for (const SiteReport& site : report.sites) ways = std::max(ways, site.ways);
  const std::int64_t needed = freeWavefrontsOf(report);
  return conflictVerdict(ways, total.wavefronts, needed) + refetchVerdict(total.sectors, total.distinctSectors) +
         (report.complete ? "" : " (not complete)");
}

std::string compiledVerdictOf(const Counts& written, const Counts& compiled) {
  if (compiled.wavefronts == written.wavefronts && compiled.conflicts == written.conflicts) return "";
  return fmt::format("; as compiled, about {} with {}", grouped(compiled.wavefronts),
                     compiled.conflicts == 0 ? "no conflicts" : counted(compiled.conflicts, "conflict"));
}

}  // namespace

std::string verdictOf(const Reading& reading, const std::optional<Counts>& asCompiled) {
  const auto& [trace, report] = reading;
  const Outcome outcome = outcomeOf(report.diagnostics);
  if (!reading.hasCounts()) return "Not analysed: the script could not be run to its end";
  if (trace.requests.empty()) {
    if (outcome == Outcome::AtFault) return "Not analysed: the script has an error";
    return trace.sites.empty() ? "No shared access found" : "Not analysed: no request could be costed";
  }
  std::string verdict = costVerdictOf(report);
  if (std::ranges::any_of(trace.sites, &Site::isDataDependent)) verdict += ", on this data";
  if (asCompiled) verdict += compiledVerdictOf(report.totals.all(), *asCompiled);
  const auto isBug = [](const Diagnostic& each) { return outcomeOf(each) == Outcome::AtFault; };
  if (const auto bugs = std::ranges::count_if(report.diagnostics, isBug); bugs > 0)
    verdict = fmt::format("{}. {}", counted(bugs, "error"), verdict);
  return trace.isCutShort() ? "Stopped at a limit. " + verdict : verdict;
}

std::string whyUncounted(const Site& site) {
  return site.unknownRequests > 0 || site.faulty ? "not analysed" : "not run";
}

std::string siteVerdictOf(const Site& site, const SiteReport& report) {
  if (report.counts.requests == 0) return whyUncounted(site);
  std::vector<std::string> doubts;
  if (site.faulty) doubts.emplace_back("faulty");
  if (site.unknownRequests > 0)
    doubts.push_back(grouped(static_cast<std::int64_t>(site.unknownRequests)) + " not analysed");
  if (site.assumed) doubts.emplace_back("assumed");
  if (site.estimate) doubts.emplace_back("estimate");
  if (site.isDataDependent) doubts.emplace_back("on this data");
  std::string badge = badgeFor(report.ways);
  return doubts.empty() ? badge : fmt::format("{} ({})", badge, fmt::join(doubts, ", "));
}

std::string occupancySentence(const Launch& launch, const Occupancy& occupancy) {
  std::string bytes = counted(static_cast<std::int64_t>(launch.sharedBytes()), "byte") + " of shared memory a block";
  if (launch.registers) bytes += fmt::format(", and {} a thread", counted(*launch.registers, "register"));
  if (occupancy.blocks == 0) return fmt::format("{}: it does not fit on {}.", bytes, smName(launch.arch.capability));
  std::string limits = fmt::format("{} by threads", occupancy.byThreads);
  if (occupancy.bySharedMemory) limits = fmt::format("{} by shared memory, {}", *occupancy.bySharedMemory, limits);
  if (occupancy.byRegisters) limits += fmt::format(", {} by registers", *occupancy.byRegisters);
  if (occupancy.blocks == launch.arch.capacity.multiprocessorBlocks)
    limits += fmt::format(", never more than {}", occupancy.blocks);
  return fmt::format("{}. A multiprocessor holds {} ({}{}).", bytes, counted(occupancy.blocks, "block"), limits,
                     launch.registers ? "" : "; registers are not counted");
}

}  // namespace bankscope
