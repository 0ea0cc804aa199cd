#pragma once

#include <array>
#include <optional>

#include "figure/scene.h"

namespace bankscope::views {

inline constexpr int laneBits = 5;

/// What comes of flipping one bit of the lane's number.
enum class LaneBitEffect : std::uint8_t {
  /// It is the same in all active lanes.
  Unused,
  /// It varies, but no two active lanes differ in it alone.
  VariesWithOthers,
  /// The lanes are in different phases, and so never conflict.
  PicksPhase,
  /// The lanes are served together from one bank.
  Shares,
  Reaches,
  /// The bank stays the same, so the lanes wait for each other.
  Misses,
  MissesSometimes,
  /// It moves the bank, but other lane bits move it back.
  Cancels,
};

inline bool causesConflict(LaneBitEffect effect) { return effect >= LaneBitEffect::Misses; }

std::array<LaneBitEffect, laneBits> effectsOfLaneBits(const Scene& scene);

/// An address bit that is an exclusive or of lane bits, in every served lane.
struct BitFormula {
  /// Bit k stands for lane bit k. None: it is constant.
  unsigned terms = 0;
  bool inverted = false;

  bool operator==(const BitFormula&) const = default;
};

/// The one with the fewest terms; none where carries or a table make the bit.
std::optional<BitFormula> formulaOf(const Request& request, int addressBit);

}  // namespace bankscope::views
