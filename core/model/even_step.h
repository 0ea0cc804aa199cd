#pragma once

#include <optional>

#include "model/lanes.h"

namespace bankscope {

/// The distance from each lane to the next, if there are two or more and it is the same throughout.
constexpr std::optional<int> laneStride(LaneMask lanes) {
  if (laneCount(lanes) < 2) return std::nullopt;
  const int step = lowestLane(lanes & (lanes - 1)) - lowestLane(lanes);
  const bool even = (lanes & ~laneBit(highestLane(lanes))) << step == (lanes & (lanes - 1));
  return even ? std::optional(step) : std::nullopt;
}

}  // namespace bankscope
