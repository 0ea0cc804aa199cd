#include "analysis/replay/replay.h"

#include <algorithm>

namespace bankscope {
namespace {

tl::expected<Comparison, std::string> sumOver(std::span<const PatternUse> uses, const ReplayPlan& plan,
                                              std::span<const Reading> readings) {
  Comparison sum;
  for (const auto& [pattern, times] : uses) {
    if (!readings[pattern]) return tl::unexpected(readings[pattern].error());
    sum += compare(plan.requests[pattern], plan.costs[pattern], *readings[pattern], times);
  }
  return sum;
}

tl::expected<SiteTiming, std::string> timingOf(const PlannedSite& site, const ReplayPlan& plan,
                                               std::span<const Reading> readings) {
  if (!site.skipped.empty()) return tl::unexpected(site.skipped);
  const auto written = sumOver(site.written, plan, readings);
  if (!written) return tl::unexpected(written.error());
  return sumOver(site.compiled, plan, readings).map([&](const Comparison& compiled) {
    return SiteTiming{*written, compiled, meanOver(site.written, [&](PatternId id) { return readings[id]->latency; })};
  });
}

}  // namespace

const Measurement* measurementOf(const ReplayPlan& plan, std::span<const Measurement> measurements) {
  const auto found = std::ranges::find_if(measurements, [&](const Measurement& each) {
    return each.fingerprint == plan.fingerprint && each.readings.size() == plan.requests.size();
  });
  return found == measurements.end() ? nullptr : &*found;
}

Replay weigh(const ReplayPlan& plan, const Measurement& measurement) {
  Replay replay{.provenance = measurement.provenance, .whole = plan.whole};
  for (const PlannedSite& site : plan.sites) {
    const auto& timing = replay.sites.emplace_back(timingOf(site, plan, measurement.readings));
    if (!timing) {
      replay.whole = replay.whole && site.written.empty();
      continue;
    }
    replay.written += timing->written;
    replay.compiled += timing->compiled;
    replay.agreement = std::max(
        {replay.agreement.value_or(Agreement::Agrees), timing->written.agreement(), timing->compiled.agreement()});
  }
  return replay;
}

std::optional<Replay> replayOf(const ReplayPlan& plan, std::span<const Measurement> measurements) {
  const Measurement* measurement = measurementOf(plan, measurements);
  return measurement == nullptr ? std::nullopt : std::optional(weigh(plan, *measurement));
}

}  // namespace bankscope
