#include "model/phases.h"

#include <algorithm>

namespace bankscope {
namespace {

Pairing pairingOf(const Request& request) {
  if (request.op != Op::Load || request.bytes < 8) return Pairing::NotApplicable;
  if (mismatchedLanes(request, 1) == 0) return Pairing::Adjacent;
  if (mismatchedLanes(request, 2) == 0) return Pairing::Alternate;
  return Pairing::Unpaired;
}

bool takesTurns(const Request& request, const Arch& arch) {
  if (request.op == Op::CpAsync) return !isWideCopy(request.op, request.bytes);
  if (request.op == Op::AtomicInc) return !incrementBroadcasts(arch);
  return groupOf(request.op) == OpGroup::Atomic;
}

PhaseRules teslaRules(const Request& request) {
  const bool load = request.op == Op::Load;
  return {.phaseLanes = 16,
          .parts = std::max(1, request.bytes / 4),
          .sharing = load ? Sharing::OneWord : Sharing::Broadcast,
          .sharedBytes = load ? 4 : std::min(request.bytes, 4),
          .cyclesPerWavefront = 2};
}

PhaseRules fermiRules(const Request& request) {
  return {.phaseLanes = request.bytes > 4 ? 16 : warpLanes, .staggered = request.bytes == 16, .cyclesPerWavefront = 2};
}

PhaseRules keplerRules(const Request& request) {
  return {.phaseLanes = request.bytes == 16 ? 16 : warpLanes, .sharedBytes = 256};
}

PhaseRules modernRules(const Request& request) {
  constexpr int wavefrontBytes = 128;
  PhaseRules rules{.phaseLanes = wavefrontBytes / std::max(request.bytes, 4), .pairing = pairingOf(request)};
  if (rules.paired()) rules.phaseLanes *= 2;
  return rules;
}

PhaseRules generationRules(const Request& request, Generation generation) {
  switch (generation) {
    case Generation::Tesla:
      return teslaRules(request);
    case Generation::Fermi:
      return fermiRules(request);
    case Generation::Kepler:
      return keplerRules(request);
    case Generation::Modern:
      break;
  }
  return modernRules(request);
}

}  // namespace

PhaseRules phaseRulesFor(const Request& request, const Arch& arch) {
  PhaseRules rules = generationRules(request, arch.generation);
  rules.phases = laneCount(addressedLanes(request.op)) / rules.phaseLanes;
  rules.banksPerLane = std::max(1, request.bytes / rules.parts / arch.bankBytes);
  if (takesTurns(request, arch)) rules.sharing = Sharing::None;
  if (request.op == Op::AtomicCas) rules.passes = 2;
  return rules;
}

LaneMask mismatchedLanes(const Request& request, int distance) {
  const LaneMask lowerOfEachPair = distance == 1 ? 0x55555555U : 0x33333333U;
  LaneMask lower = 0;
  for (int lane : LanesOf(request.active & request.active >> distance & lowerOfEachPair)) {
    lower |= static_cast<LaneMask>(request.address[lane] != request.address[lane + distance]) << lane;
  }
  return lower | lower << distance;
}

}  // namespace bankscope
