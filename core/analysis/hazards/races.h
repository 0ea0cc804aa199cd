#pragma once

#include <stop_token>
#include <vector>

#include "analysis/hazards/lane_access.h"

namespace bankscope::hazards {

/// Two threads at one byte with nothing to order them, of which at least one writes. In the trace's order.
struct Race {
  LaneAccess earlier;
  LaneAccess later;
  Address byte = 0;
};

/// The first clash of each pair of sites.
struct Races {
  /// Between two warps, with no block barrier between.
  std::vector<Race> acrossWarps;
  /// Between two lanes of a warp, with no barrier between that orders them.
  std::vector<Race> withinWarps;
};

Races findRaces(const Trace& trace, const std::stop_token& stop);

}  // namespace bankscope::hazards
