#pragma once

#include <cstdint>

#include "model/arch.h"
#include "model/request.h"

namespace bankscope {

/// A wide load *pairs* when neighbouring lanes read the same addresses, and each phase then serves twice as many lanes.
/// This says whether a request pairs, and why.
enum class Pairing : std::uint8_t {
  /// It is not a load of 8 or 16 bytes, or the GPU never pairs.
  NotApplicable,
  /// Some lane's address differs from that of lane ^ 1, and some lane's from that of lane ^ 2.
  Unpaired,
  /// Every active lane finds lane ^ 1 inactive or at its own address.
  Adjacent,
  /// Every active lane finds lane ^ 2 inactive or at its own address.
  Alternate,
};

/// Which lanes that want one bank can be served in one wavefront.
enum class Sharing : std::uint8_t {
  /// All lanes within the same `PhaseRules::sharedBytes` are served together.
  Broadcast,
  /// Lanes take turns, even at one address.
  None,
  /// Only the lanes on one chosen word are served together, and every other bank serves one lane. Loads on 1.x work so.
  OneWord,
};

/// How a GPU cuts one request into phases, and serves each. All that differs between generations is here.
struct PhaseRules {
  int phaseLanes = warpLanes;
  /// The number of phases in each part, including empty ones.
  int phases = 1;
  /// 1.x splits a wide access into 4-byte parts, each with phases of its own.
  int parts = 1;
  /// The adjacent banks that a lane takes at once.
  int banksPerLane = 1;
  Sharing sharing = Sharing::Broadcast;
  /// In one wavefront a bank can serve all that it holds of one aligned block of this many bytes.
  int sharedBytes = 4;
  /// In a 16-byte access on 2.x, a phase's second quarter-warp starts one wavefront after its first.
  bool staggered = false;
  /// Compare-and-swap makes every pass twice.
  int passes = 1;
  int cyclesPerWavefront = 1;
  Pairing pairing = Pairing::NotApplicable;

  bool paired() const { return pairing == Pairing::Adjacent || pairing == Pairing::Alternate; }
  LaneMask lanesOfPhase(int phase) const { return laneRun(phase * phaseLanes, phaseLanes); }
};

PhaseRules phaseRulesFor(const Request& request, const Arch& arch);

/// Returns the active lanes that find lane ^ `distance` active and at another address. A load pairs if there are none
/// at distance 1, or none at distance 2.
LaneMask mismatchedLanes(const Request& request, int distance);

/// Whether the GPU has the instruction that counts the lanes at each word, and adds that count once.
inline bool incrementBroadcasts(const Arch& arch) { return arch.capability >= Capability{8, 0}; }

/// The cost of such a copy also depends on its global addresses.
inline bool isWideCopy(Op op, int bytes) { return op == Op::CpAsync && bytes == 16; }

/// Whether no exact rule exists.
inline bool isEstimate(const Request& request) {
  return isWideCopy(request.op, request.bytes) && (!request.source || request.source->lanes != request.active);
}

}  // namespace bankscope
