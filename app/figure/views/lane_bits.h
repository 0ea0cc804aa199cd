#pragma once

#include <array>
#include <optional>

#include "figure/scene.h"

namespace bankscope::views {

inline constexpr int laneBits = 5;

/// What happens between two lanes whose numbers differ in just one bit.
enum class LaneBitEffect : std::uint8_t {
  /// The bit is the same in all active lanes.
  Unused,
  /// The bit varies, but no two active lanes differ in it alone.
  VariesWithOthers,
  /// The lanes are in different phases, and so never conflict.
  PicksPhase,
  /// The lanes are served together from one bank.
  Shares,
  Reaches,
  /// The bank stays the same, so the lanes wait for each other.
  Misses,
  MissesSometimes,
  /// The bit changes the bank, but other lane bits change it back.
  Cancels,
};

inline bool causesConflict(LaneBitEffect effect) { return effect >= LaneBitEffect::Misses; }

std::array<LaneBitEffect, laneBits> effectsOfLaneBits(const Scene& scene);

/// An address bit that is an exclusive or of lane bits, in every served lane.
struct BitFormula {
  /// Bit k is set if lane bit k is a term. With no terms, the address bit is constant.
  unsigned terms = 0;
  bool inverted = false;

  bool operator==(const BitFormula&) const = default;
};

/// Returns the formula with the fewest terms, or nothing if there is none, as when the bit comes from a carry or a
/// table.
std::optional<BitFormula> formulaOf(const Request& request, int addressBit);

}  // namespace bankscope::views
