#pragma once

#include <cstdint>

#include "model/arch.h"
#include "model/request.h"

namespace bankscope {

/// Whether a wide load's phases doubled in size, and why.
enum class Pairing : std::uint8_t {
  /// Not a load of 8 or 16 bytes, or a GPU that never pairs.
  NotApplicable,
  /// Some lane is out of step with lane ^ 1, and some with lane ^ 2.
  Unpaired,
  /// Every active lane finds lane ^ 1 inactive or at its own address.
  Adjacent,
  /// The same with lane ^ 2.
  Alternate,
};

/// Which lanes that want one bank can be served in one wavefront.
enum class Sharing : std::uint8_t {
  /// All that want the same `PhaseRules::sharedBytes`.
  Broadcast,
  /// None: lanes take turns.
  None,
  /// Those on one chosen word; every other bank serves one lane. The loads of 1.x.
  OneWord,
};

/// How a GPU cuts one request into phases, and serves each. All that differs between generations is here.
struct PhaseRules {
  int phaseLanes = warpLanes;
  /// Phases a part, empty ones too.
  int phases = 1;
  /// 1.x splits a wide access into 4-byte parts, each with phases of its own.
  int parts = 1;
  /// The adjacent banks that a lane takes at once.
  int banksPerLane = 1;
  Sharing sharing = Sharing::Broadcast;
  /// A bank serves at once whatever it holds of one aligned stretch of this many bytes.
  int sharedBytes = 4;
  /// 2.x at 16 bytes: a phase's second quarter-warp starts one wavefront after its first.
  bool staggered = false;
  /// Compare-and-swap makes every pass twice.
  int passes = 1;
  int cyclesPerWavefront = 1;
  Pairing pairing = Pairing::NotApplicable;

  bool paired() const { return pairing == Pairing::Adjacent || pairing == Pairing::Alternate; }
  LaneMask lanesOfPhase(int phase) const { return laneRun(phase * phaseLanes, phaseLanes); }
};

PhaseRules phaseRulesFor(const Request& request, const Arch& arch);

/// The active lanes that find lane ^ `distance` active and at another address. Pairing needs none, at 1 or at 2.
LaneMask mismatchedLanes(const Request& request, int distance);

/// True where no exact rule exists: 16-byte cp.async also depends on its global addresses.
inline bool isEstimate(Op op, int bytes) { return op == Op::CpAsync && bytes == 16; }

}  // namespace bankscope
