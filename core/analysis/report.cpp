#include "analysis/report.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "analysis/hazards/hazards.h"
#include "model/pausing.h"
#include "model/rounding.h"

namespace bankscope {
namespace {

/// A report's evidence is the weakest evidence of any of its sites.
Evidence evidenceOf(const Trace& trace) {
  const Arch& arch = trace.launch.arch;
  Evidence weakest = evidenceFor(Op::Load, 4, arch);
  for (const Site& site : trace.sites) weakest = std::max(weakest, evidenceFor(site.op, site.bytes, arch));
  const bool hasCopies =
      std::ranges::any_of(trace.patterns, [](const Request& each) { return each.source != nullptr; });
  return hasCopies ? std::max(weakest, evidenceForCopies(arch)) : weakest;
}

/// Gives each site its uses and its worst request.
void tallyRequests(const Trace& trace, Report& report) {
  // Maps a site and a pattern to an index into that site's uses. Most patterns belong to one site, so each pattern
  // holds its first site's index itself.
  struct FirstUse {
    std::optional<SiteId> site;
    std::size_t place = 0;
  };
  std::vector<FirstUse> firstUses(trace.patterns.size());
  std::unordered_map<std::uint64_t, std::size_t> laterUses;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    mayPauseInTightLoop();
    const TracedRequest& request = trace.requests[id];
    SiteReport& site = report.sites[request.site];
    FirstUse& first = firstUses[request.pattern];
    if (!first.site) first = {request.site, site.uses.size()};
    const std::size_t place =
        first.site == request.site
            ? first.place
            : laterUses.try_emplace(std::uint64_t{request.site} << 32 | request.pattern, site.uses.size())
                  .first->second;
    if (place == site.uses.size()) {
      site.uses.push_back({.pattern = request.pattern});
      if (!site.worst || report.costs[request.pattern].isWorseThan(report.costs[trace.requests[*site.worst].pattern])) {
        site.worst = id;
      }
    }
    ++site.uses[place].times;
  }
}

void sumUp(const Trace& trace, Report& report) {
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    SiteReport& site = report.sites[id];
    std::ranges::sort(site.uses, {}, &PatternUse::pattern);
    for (const auto& [pattern, times] : site.uses) {
      site.counts.add(report.costs[pattern], times);
      site.ways = std::max(site.ways, report.costs[pattern].ways);
    }
    const OpGroup group = groupOf(trace.sites[id].op);
    if (group == OpGroup::Load) {
      site.latency = meanOver(site.uses, [&](PatternId pattern) { return report.costs[pattern].extraLatency(); });
    }
    report.totals[group] += site.counts;
  }
}

std::vector<Diagnostic> diagnosticsOf(const Trace& trace, const std::stop_token& stop) {
  std::vector<Diagnostic> diagnostics = trace.diagnostics;
  // A race among the requests before a limit is a race however the run would go on.
  if (outcomeOf(diagnostics) != Outcome::Broken || trace.isCutShort()) {
    // An estimate proves no bug: its merged loads take in bytes that the program never reads.
    if (trace.reader != Reader::Estimate) {
      std::ranges::move(hazards::findHazards(trace, stop), std::back_inserter(diagnostics));
    }
    if (shouldStop(stop)) {
      diagnostics.push_back({.code = DiagnosticCode::Limit, .message = "the analysis was cancelled"});
    }
  }
  // Among the diagnostics at one location, the most severe comes first.
  std::ranges::sort(diagnostics, [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(b.severity, a.code, a.message) < std::tie(a.severity, b.code, b.message);
  });
  std::ranges::stable_sort(diagnostics, comesBefore, &Diagnostic::location);
  return diagnostics;
}

int blocksBySharedMemory(std::uint64_t bytes, const Capacity& capacity) {
  if (std::cmp_greater(bytes, capacity.blockBytes)) return 0;
  return capacity.multiprocessorBytes / roundedUp(bytes + capacity.reservedBytes, capacity.allocationUnit);
}

int blocksByThreads(const Launch& launch) {
  const Capacity& capacity = launch.arch.capacity;
  const std::uint64_t threads = launch.block.volume();
  if (threads == 0 || std::cmp_greater(threads, capacity.blockThreads)) return 0;
  return capacity.multiprocessorThreads / warpLanes / launch.warps();
}

/// From 7.0 on, a multiprocessor has four partitions of 16,384 registers. All of a warp's lie in one, in units of 256.
int blocksByRegisters(int registers, int warps) {
  constexpr int partitions = 4;
  constexpr int partitionRegisters = 16'384;
  constexpr int unit = 256;
  return partitionRegisters / static_cast<int>(roundedUp(registers * warpLanes, unit)) * partitions / warps;
}

}  // namespace

std::optional<double> meanOver(std::span<const PatternUse> uses,
                               const std::function<std::optional<double>(PatternId)>& valueOf) {
  double sum = 0;
  double requests = 0;
  for (const auto& [pattern, times] : uses) {
    const std::optional<double> value = valueOf(pattern);
    if (!value) return std::nullopt;
    sum += times * *value;
    requests += times;
  }
  return uses.empty() ? std::nullopt : std::optional(sum / requests);
}

Report reportOn(const Trace& trace, const std::stop_token& stop) {
  Report report{.evidence = evidenceOf(trace), .occupancy = occupancyOf(trace.launch)};
  for (const Request& pattern : trace.patterns) report.costs.push_back(costOf(pattern, trace.launch.arch));
  report.sites.resize(trace.sites.size());
  tallyRequests(trace, report);
  sumUp(trace, report);
  report.diagnostics = diagnosticsOf(trace, stop);
  report.complete = trace.complete && outcomeOf(report.diagnostics) != Outcome::Broken;
  return report;
}

std::int64_t freeWavefrontsOf(const Report& report) {
  std::int64_t wavefronts = 0;
  for (const SiteReport& site : report.sites) {
    for (const PatternUse& use : site.uses) wavefronts += use.times * report.costs[use.pattern].freeWavefronts;
  }
  return wavefronts;
}

Reading readingOf(Trace trace, const std::stop_token& stop) {
  Report report = reportOn(trace, stop);
  return {std::move(trace), std::move(report)};
}

Occupancy occupancyOf(const Launch& launch) {
  const Capacity& capacity = launch.arch.capacity;
  Occupancy occupancy{.byThreads = blocksByThreads(launch)};
  occupancy.blocks = std::min(occupancy.byThreads, capacity.multiprocessorBlocks);
  if (launch.sharedBytes() > 0) {
    occupancy.bySharedMemory = blocksBySharedMemory(launch.sharedBytes(), capacity);
    occupancy.blocks = std::min(occupancy.blocks, *occupancy.bySharedMemory);
  }
  if (launch.registers > 0 && occupancy.byThreads > 0) {
    occupancy.byRegisters = blocksByRegisters(*launch.registers, launch.warps());
    occupancy.blocks = std::min(occupancy.blocks, *occupancy.byRegisters);
  }
  return occupancy;
}

}  // namespace bankscope
