#include "analysis/report.h"

#include <algorithm>
#include <tuple>

#include "analysis/compiled/optimiser.h"
#include "analysis/hazards/hazards.h"
#include "analysis/tally.h"

namespace bankscope {
namespace {

/// A report is as well founded as the least of its sites.
Evidence evidenceOf(const Trace& trace) {
  const Arch& arch = trace.launch.arch;
  Evidence weakest = evidenceFor(Op::Load, 4, arch);
  for (const Site& site : trace.sites) weakest = std::max(weakest, evidenceFor(site.op, site.bytes, arch));
  return weakest;
}

void findWorstRequests(const Trace& trace, Report& report) {
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const TracedRequest& request = trace.requests[id];
    std::optional<RequestId>& worst = report.sites[request.site].worst;
    if (!worst || report.costs[request.pattern].isWorseThan(report.costs[trace.requests[*worst].pattern])) worst = id;
  }
}

void fillSites(const Trace& trace, compiled::Optimised optimised, Report& report) {
  Tally tally;
  for (const TracedRequest& request : trace.requests) tally.add(request.site, request.pattern);
  std::vector<SiteCost> written = tally.siteCosts(trace.sites.size(), report.costs);
  std::vector<SiteCost> compiled = optimised.tally.siteCosts(trace.sites.size(), report.costs);
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    SiteReport site{.written = std::move(written[id]),
                    .compiled = std::move(compiled[id]),
                    .mergedWith = std::move(optimised.sites[id].mergedWith),
                    .compiledNote = std::move(optimised.sites[id].note)};
    const OpGroup group = groupOf(trace.sites[id].op);
    if (group == OpGroup::Load) {
      site.latency =
          meanOver(site.written.uses, [&](PatternId pattern) { return report.costs[pattern].extraLatency(); });
    }
    report.written[group] += site.written.counts;
    report.compiled[group] += site.compiled.counts;
    report.sites.push_back(std::move(site));
  }
}

std::vector<Diagnostic> diagnosticsOf(const Trace& trace, const std::stop_token& stop) {
  std::vector<Diagnostic> diagnostics = trace.diagnostics;
  // In a run that broke off, a barrier may be missing only because it was never reached.
  if (outcomeOf(diagnostics) != Outcome::Broken) {
    std::ranges::move(hazards::findHazards(trace, stop), std::back_inserter(diagnostics));
    if (stop.stop_requested()) {
      diagnostics.push_back({.code = DiagnosticCode::Limit, .message = "the analysis was cancelled", .inText = false});
    }
  }
  std::ranges::sort(diagnostics, [](const Diagnostic& a, const Diagnostic& b) {
    // At one place the most severe comes first.
    return std::tie(a.range.file, a.range.begin, b.severity, a.code, a.message) <
           std::tie(b.range.file, b.range.begin, a.severity, b.code, b.message);
  });
  return diagnostics;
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
  Report report{.evidence = evidenceOf(trace), .patterns = trace.patterns, .occupancy = occupancyOf(trace.launch)};
  compiled::Optimised optimised = compiled::optimise(trace, report.patterns, stop);
  for (const Request& pattern : report.patterns) report.costs.push_back(costOf(pattern, trace.launch.arch));
  fillSites(trace, std::move(optimised), report);
  findWorstRequests(trace, report);
  report.diagnostics = diagnosticsOf(trace, stop);
  report.complete = trace.complete && outcomeOf(report.diagnostics) != Outcome::Broken;
  return report;
}

std::int64_t freeWavefrontsOf(const Report& report, SiteCost SiteReport::* count) {
  std::int64_t wavefronts = 0;
  for (const SiteReport& site : report.sites) {
    for (const PatternUse& use : (site.*count).uses) wavefronts += use.times * report.costs[use.pattern].freeWavefronts;
  }
  return wavefronts;
}

}  // namespace bankscope
