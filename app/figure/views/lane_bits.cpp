#include "figure/views/lane_bits.h"

#include <algorithm>

#include "figure/lanes.h"

namespace bankscope::views {
namespace {

/// Counts of what happens to the pairs of lanes whose numbers differ in one given set of bits.
struct Pairs {
  int all = 0;
  int samePhase = 0;
  int shared = 0;
  int waiting = 0;
};

std::array<Pairs, warpLanes> pairsByDifference(const Scene& scene) {
  std::array<int, warpLanes> firstWavefront{};
  const std::vector<const Wavefront*> wavefronts = wavefrontsOf(scene.schedule);
  for (int index = static_cast<int>(wavefronts.size()); index-- > 0;) {
    for (const int lane : LanesOf(wavefronts[index]->lanes())) firstWavefront[lane] = index;
  }
  const PhaseRules& rules = scene.schedule.rules;
  const int rivals = rules.staggered ? rules.phaseLanes / 2 : rules.phaseLanes;
  const LaneMask served = servedLanes(scene.request);
  std::array<Pairs, warpLanes> pairs{};
  for (const int a : LanesOf(served)) {
    for (const int b : LanesOf(served & laneRun(0, a))) {
      Pairs& each = pairs[a ^ b];
      ++each.all;
      if (a / rivals != b / rivals) continue;
      ++each.samePhase;
      if (scene.arch.bankOf(scene.request.address[a]) != scene.arch.bankOf(scene.request.address[b])) continue;
      ++(firstWavefront[a] == firstWavefront[b] ? each.shared : each.waiting);
    }
  }
  return pairs;
}

LaneBitEffect effectOf(const Pairs& pairs) {
  if (pairs.all == 0) return LaneBitEffect::VariesWithOthers;
  if (pairs.samePhase == 0) return LaneBitEffect::PicksPhase;
  if (pairs.waiting > 0)
    return pairs.waiting == pairs.samePhase ? LaneBitEffect::Misses : LaneBitEffect::MissesSometimes;
  return pairs.shared == pairs.samePhase ? LaneBitEffect::Shares : LaneBitEffect::Reaches;
}

}  // namespace

std::array<LaneBitEffect, laneBits> effectsOfLaneBits(const Scene& scene) {
  const std::array<Pairs, warpLanes> pairs = pairsByDifference(scene);
  std::array<LaneBitEffect, laneBits> effects{};
  unsigned varying = 0;
  for (unsigned difference = 1; difference < warpLanes; ++difference) {
    if (pairs[difference].all > 0) varying |= difference;
  }
  unsigned accounted = 0;
  for (int bit = 0; bit < laneBits; ++bit) {
    effects[bit] = (varying >> bit & 1U) == 0 ? LaneBitEffect::Unused : effectOf(pairs[1U << bit]);
    if (effects[bit] == LaneBitEffect::Shares || causesConflict(effects[bit])) accounted |= 1U << bit;
  }
  unsigned cancelling = 0;
  for (unsigned difference = 1; difference < warpLanes; ++difference) {
    if (pairs[difference].waiting > 0 && (difference & accounted) == 0) cancelling |= difference;
  }
  for (const int bit : LanesOf(cancelling)) effects[bit] = LaneBitEffect::Cancels;
  return effects;
}

std::optional<BitFormula> formulaOf(const Request& request, int addressBit) {
  const LaneMask served = servedLanes(request);
  std::optional<BitFormula> best;
  for (unsigned terms = 0; terms < warpLanes; ++terms) {
    LaneMask differing = 0;
    for (const int lane : LanesOf(served)) {
      const unsigned parity = std::popcount(terms & static_cast<unsigned>(lane)) % 2;
      if (parity != (request.address[lane] >> addressBit & 1U)) differing |= laneBit(lane);
    }
    const bool exact = differing == 0 || differing == served;
    if (exact && (!best || std::popcount(terms) < std::popcount(best->terms))) best = {terms, differing != 0};
  }
  return best;
}

}  // namespace bankscope::views
