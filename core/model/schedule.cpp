#include "model/schedule.h"

#include <algorithm>

#include "model/copy.h"

namespace bankscope {
namespace {

class PhaseScheduler {
 public:
  PhaseScheduler(const Request& request, const Arch& arch, const PhaseRules& rules, int part)
      : request_(request), arch_(arch), rules_(rules), partOffset_(4 * part) {}

  std::vector<Wavefront> serve(LaneMask phaseLanes) const {
    const LaneMask waiting = phaseLanes & servedLanes(request_);
    if (!rules_.staggered || waiting == 0) return serveAll(waiting);

    const LaneMask firstQuarter = laneRun(lowestLane(phaseLanes), rules_.phaseLanes / 2);
    std::vector<Wavefront> wavefronts = serveAll(waiting & firstQuarter);
    const std::vector<Wavefront> second = serveAll(waiting & ~firstQuarter);
    wavefronts.resize(1 + std::max(wavefronts.size(), second.size()));
    for (std::size_t i = 0; i < second.size(); ++i) {
      std::ranges::copy(second[i].deliveries, std::back_inserter(wavefronts[i + 1].deliveries));
    }
    return wavefronts;
  }

 private:
  Address addressOf(int lane) const { return request_.address[lane] + partOffset_; }
  int bankOf(int lane) const { return arch_.bankOf(addressOf(lane)); }

  LaneMask sharersOf(int lane, LaneMask among) const {
    LaneMask sharers = 0;
    for (int other : LanesOf(among)) {
      const bool together = addressOf(other) / rules_.sharedBytes == addressOf(lane) / rules_.sharedBytes;
      if (together && bankOf(other) == bankOf(lane)) sharers |= laneBit(other);
    }
    return sharers;
  }

  LaneMask mostWanted(LaneMask waiting) const {
    LaneMask most = 0;
    for (int lane : LanesOf(waiting)) {
      if (const LaneMask sharers = sharersOf(lane, waiting); laneCount(sharers) > laneCount(most)) most = sharers;
    }
    return most;
  }

  Wavefront nextWavefront(LaneMask waiting) const {
    Wavefront wavefront;
    std::uint32_t busyBanks = 0;
    const auto deliver = [&](LaneMask lanes) {
      const int bank = bankOf(lowestLane(lanes));
      busyBanks |= 1U << bank;
      wavefront.deliveries.push_back({bank, rules_.banksPerLane, lanes});
    };
    if (rules_.sharing == Sharing::OneWord) deliver(mostWanted(waiting));
    for (int lane : LanesOf(waiting)) {
      if ((busyBanks >> bankOf(lane) & 1U) != 0) continue;
      deliver(rules_.sharing == Sharing::Broadcast ? sharersOf(lane, waiting) : laneBit(lane));
    }
    std::ranges::sort(wavefront.deliveries, {}, &Delivery::firstBank);
    return wavefront;
  }

  std::vector<Wavefront> serveAll(LaneMask waiting) const {
    std::vector<Wavefront> wavefronts;
    while (waiting != 0) {
      wavefronts.push_back(nextWavefront(waiting));
      waiting &= ~wavefronts.back().lanes();
    }
    return wavefronts;
  }

  const Request& request_;
  const Arch& arch_;
  const PhaseRules& rules_;
  Address partOffset_;
};

/// Shows a copy that bypasses the cache as one phase. No wavefront of it waits for another, so which are its conflicts
/// is a matter of presentation: the fullest of each line count as needed first.
Schedule scheduleOfCopy(const Request& copy, const Arch& arch) {
  const LaneGroups groups = wavefrontsOfCopy(copy);
  const auto lineOf = [&](LaneMask lanes) { return copy.source->offset[lowestLane(lanes)] / lineBytes; };
  const auto fullness = [](LaneMask lanes) { return std::pair(laneCount(lanes), -lowestLane(lanes)); };
  LaneGroups ranked = groups;
  std::ranges::stable_sort(ranked, {}, [&](LaneMask lanes) {
    const auto isFuller = [&](LaneMask other) {
      return lineOf(other) == lineOf(lanes) && fullness(other) > fullness(lanes);
    };
    return std::pair(std::ranges::count_if(groups, isFuller), -laneCount(lanes));
  });
  Schedule schedule{.rules = {.banksPerLane = 4}, .phases = {{.lanes = allLanes}}};
  for (const LaneMask lanes : groups) {
    Wavefront& wavefront = schedule.phases.front().wavefronts.emplace_back();
    wavefront.conflict = std::ranges::find(ranked, lanes) - ranked.begin() >= fewestWavefrontsOf(copy);
    for (const int lane : LanesOf(lanes)) {
      const int bank = arch.bankOf(copy.address[lane]);
      const auto same = std::ranges::find(wavefront.deliveries, bank, &Delivery::firstBank);
      (same != wavefront.deliveries.end() ? *same : wavefront.deliveries.emplace_back(Delivery{bank, 4})).lanes |=
          laneBit(lane);
    }
  }
  return schedule;
}

}  // namespace

LaneMask Wavefront::lanes() const {
  LaneMask all = 0;
  for (const Delivery& delivery : deliveries) all |= delivery.lanes;
  return all;
}

Schedule scheduleOf(const Request& request, const Arch& arch) {
  if (request.source) return scheduleOfCopy(request, arch);
  Schedule schedule{.rules = phaseRulesFor(request, arch)};
  const PhaseRules& rules = schedule.rules;
  for (int part = 0; part < rules.parts; ++part) {
    const PhaseScheduler scheduler(request, arch, rules, part);
    for (int index = 0; index < rules.phases; ++index) {
      Phase phase{.lanes = rules.lanesOfPhase(index), .part = part};
      for (const Wavefront& wavefront : scheduler.serve(phase.lanes)) {
        phase.wavefronts.push_back({.deliveries = wavefront.deliveries, .conflict = !phase.wavefronts.empty()});
        if (rules.passes == 2) phase.wavefronts.push_back({.deliveries = wavefront.deliveries, .repeat = true});
      }
      schedule.phases.push_back(std::move(phase));
    }
  }
  return schedule;
}

}  // namespace bankscope
