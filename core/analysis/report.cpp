#include <algorithm>
#include <tuple>

#include "analysis/analysis.h"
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

}  // namespace

Report reportOn(const Trace& trace, const std::stop_token& /*stop*/) {
  Report report{.evidence = evidenceOf(trace),
                .sites = std::vector<SiteReport>(trace.sites.size()),
                .patterns = trace.patterns,
                .occupancy = occupancyOf(trace.launch),
                .diagnostics = trace.diagnostics};
  for (const Request& pattern : report.patterns) report.costs.push_back(costOf(pattern, trace.launch.arch));

  Tally tally;
  for (const TracedRequest& request : trace.requests) tally.add(request.site, request.pattern);
  std::vector<SiteCost> written = tally.siteCosts(trace.sites.size(), report.costs);
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    SiteReport& site = report.sites[id];
    const OpGroup group = groupOf(trace.sites[id].op);
    site.written = std::move(written[id]);
    site.compiled = site.written;
    if (group == OpGroup::Load) site.latency = meanLatency(site.written, report.costs);
    report.written[group] += site.written.counts;
    report.compiled[group] += site.compiled.counts;
  }
  findWorstRequests(trace, report);

  std::ranges::stable_sort(report.diagnostics, {},
                           [](const Diagnostic& each) { return std::pair(each.range.file, each.range.begin); });
  report.complete = trace.complete && outcomeOf(report.diagnostics) != Outcome::Broken;
  return report;
}

}  // namespace bankscope
