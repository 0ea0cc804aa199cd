#include "replay/replay.h"

#include <algorithm>

namespace bankscope {
namespace {

tl::expected<SiteTiming, std::string> timingOf(const PlannedSite& site, const ReplayPlan& plan,
                                               std::span<const TimingResult> timings) {
  if (!site.skipped.empty()) return tl::unexpected(site.skipped);
  Comparison sum;
  for (const auto& [pattern, times] : site.uses) {
    if (!timings[pattern]) return tl::unexpected(timings[pattern].error());
    sum += compare(plan.requests[pattern], plan.costs[pattern], *timings[pattern], times);
  }
  return SiteTiming{sum, meanOver(site.uses, [&](PatternId id) { return timings[id]->latency; })};
}

}  // namespace

const Measurement* measurementOf(const ReplayPlan& plan, std::span<const Measurement> measurements) {
  const auto found = std::ranges::find_if(measurements, [&](const Measurement& each) {
    return each.fingerprint == plan.fingerprint && each.timings.size() == plan.requests.size();
  });
  return found == measurements.end() ? nullptr : &*found;
}

Comparison Replay::compiledAt(SiteId writtenSite) const {
  Comparison sum;
  for (const SiteId id : siteMap.ownedBy(writtenSite)) {
    if (compiled.sites[id]) sum += compiled.sites[id]->cycles;
  }
  return sum;
}

std::optional<Agreement> Replay::agreementAt(SiteId writtenSite) const {
  if (!written.sites[writtenSite]) return std::nullopt;
  return std::max(written.sites[writtenSite]->cycles.agreement(), compiledAt(writtenSite).agreement());
}

Replay weigh(const ReplayPlan& plan, const Measurement& measurement) {
  Replay replay{
      .provenance = measurement.provenance, .siteMap = plan.siteMap, .leading = plan.leading, .whole = plan.whole};
  const auto weighSites = [&](const std::vector<PlannedSite>& sites) {
    ReadingTiming reading;
    for (const PlannedSite& site : sites) {
      const auto& timing = reading.sites.emplace_back(timingOf(site, plan, measurement.timings));
      if (timing) reading.total += timing->cycles;
      replay.whole = replay.whole && (timing || site.uses.empty());
    }
    return reading;
  };
  replay.written = weighSites(plan.written);
  replay.compiled = weighSites(plan.compiled);
  for (SiteId id = 0; id < plan.written.size(); ++id)
    replay.agreement = std::max(replay.agreement, replay.agreementAt(id));
  // Machine code may have instructions that no site as written owns.
  for (const auto& timing : replay.compiled.sites) {
    if (timing && plan.leading == ReadingKind::Compiled)
      replay.agreement = std::max(replay.agreement, std::optional(timing->cycles.agreement()));
  }
  return replay;
}

std::optional<Replay> replayOf(const ReplayPlan& plan, std::span<const Measurement> measurements) {
  const Measurement* measurement = measurementOf(plan, measurements);
  return measurement == nullptr ? std::nullopt : std::optional(weigh(plan, *measurement));
}

}  // namespace bankscope
