#include <algorithm>
#include <tuple>

#include "analysis/analysis.h"
#include "analysis/compiled/optimiser.h"
#include "analysis/hazards/hazards.h"
#include "analysis/occupancy.h"
#include "analysis/tally.h"

namespace bankscope {
namespace {

Evidence evidenceOf(const Trace& trace) {
  int widest = 0;
  bool onlyLoadsAndStores = true;
  for (const Site& site : trace.sites) {
    widest = std::max(widest, site.bytes);
    onlyLoadsAndStores = onlyLoadsAndStores && (site.op == Op::Load || site.op == Op::Store);
  }
  return evidenceFor(trace.launch.arch, widest, onlyLoadsAndStores);
}

bool costlier(const Cost& a, const Cost& b) {
  return std::tie(a.conflicts, a.wavefronts) > std::tie(b.conflicts, b.wavefronts);
}

void findWorstRequests(const Trace& trace, Report& report) {
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const TracedRequest& request = trace.requests[id];
    std::optional<RequestId>& worst = report.sites[request.site].worst;
    if (!worst || costlier(report.costs[request.pattern], report.costs[trace.requests[*worst].pattern])) worst = id;
  }
}

std::optional<double> meanLatency(const SiteCost& site, std::span<const Cost> costs) {
  if (site.counts.requests == 0) return std::nullopt;
  std::int64_t cycles = 0;
  for (const PatternUse& use : site.uses) cycles += use.times * costs[use.pattern].extraLatency();
  return static_cast<double>(cycles) / static_cast<double>(site.counts.requests);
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
    if (group == OpGroup::Load) site.latency = meanLatency(site.written, report.costs);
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

}  // namespace bankscope
