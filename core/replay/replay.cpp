#include "replay/replay.h"

#include <algorithm>

namespace bankscope {
namespace {

tl::expected<SiteTiming, std::string> timingOfSite(const PlannedSite& site, const ReplayPlan& plan,
                                                   const Measurement& measurement) {
  if (!site.skipped.empty()) return tl::unexpected(site.skipped);
  Comparison sum;
  for (const auto& [pattern, times] : site.uses) {
    const TimingResult& timing = timingOf(plan, measurement, pattern);
    if (!timing) return tl::unexpected(timing.error());
    sum += compare(plan.requests[pattern], plan.costs[pattern], *timing, times);
  }
  return SiteTiming{sum, meanOver(site.uses, [&](PatternId id) { return timingOf(plan, measurement, id)->latency; })};
}

}  // namespace

const Measurement* measurementOf(const ReplayPlan& plan, std::span<const Measurement> measurements) {
  const std::size_t sourceless = plan.requests.empty() ? 0 : plan.sourcelessIndices.back() + 1;
  for (const auto& [fingerprint, count] :
       {std::pair(plan.fingerprint, plan.requests.size()), std::pair(plan.sourcelessFingerprint, sourceless)}) {
    for (const Measurement& each : measurements) {
      if (each.fingerprint == fingerprint && each.timings.size() == count) return &each;
    }
  }
  return nullptr;
}

const TimingResult& timingOf(const ReplayPlan& plan, const Measurement& measurement, std::size_t request) {
  return measurement.timings[measurement.fingerprint == plan.fingerprint ? request : plan.sourcelessIndices[request]];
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
      const auto& timing = reading.sites.emplace_back(timingOfSite(site, plan, measurement));
      if (timing) reading.total += timing->cycles;
      replay.whole = replay.whole && (timing || site.uses.empty());
    }
    return reading;
  };
  for (std::size_t request = 0; request < plan.requests.size(); ++request) {
    const TimingResult& timing = timingOf(plan, measurement, request);
    replay.lacksSources |= plan.requests[request].source && timing && !timing->isFromSources;
  }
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
