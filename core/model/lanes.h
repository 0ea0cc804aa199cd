#pragma once

#include <bit>
#include <cstdint>
#include <optional>

namespace bankscope {

inline constexpr int warpLanes = 32;

/// Bit l stands for lane l.
using LaneMask = std::uint32_t;

inline constexpr LaneMask allLanes = ~LaneMask{0};

constexpr LaneMask laneBit(int lane) { return LaneMask{1} << lane; }
constexpr bool hasLane(LaneMask mask, int lane) { return (mask & laneBit(lane)) != 0; }
constexpr int laneCount(LaneMask mask) { return std::popcount(mask); }
constexpr int lowestLane(LaneMask mask) { return std::countr_zero(mask); }
constexpr int highestLane(LaneMask mask) { return warpLanes - 1 - std::countl_zero(mask); }

/// `count` lanes in a row, from `first`.
constexpr LaneMask laneRun(int first, int count) {
  return count >= warpLanes ? allLanes : (laneBit(count) - 1) << first;
}

/// The distance from each lane to the next, if there are two or more and it is the same throughout.
constexpr std::optional<int> laneStride(LaneMask lanes) {
  if (laneCount(lanes) < 2) return std::nullopt;
  const int step = lowestLane(lanes & (lanes - 1)) - lowestLane(lanes);
  const bool even = (lanes & ~laneBit(highestLane(lanes))) << step == (lanes & (lanes - 1));
  return even ? std::optional(step) : std::nullopt;
}

/// The lanes of a mask in rising order: `for (int lane : LanesOf(mask))`.
class LanesOf {
 public:
  constexpr explicit LanesOf(LaneMask mask) : rest_(mask) {}

  constexpr LanesOf begin() const { return *this; }
  static constexpr LanesOf end() { return LanesOf(0); }
  constexpr int operator*() const { return lowestLane(rest_); }
  constexpr LanesOf& operator++() {
    rest_ &= rest_ - 1;
    return *this;
  }
  constexpr bool operator==(const LanesOf&) const = default;

 private:
  LaneMask rest_;
};

}  // namespace bankscope
