#pragma once

#include <stop_token>
#include <vector>

#include "analysis/hazards/touch.h"

namespace bankscope::hazards {

/// The first clash of each pair of sites.
struct Clashes {
  /// Between two warps, with no block barrier between.
  std::vector<Clash> acrossWarps;
  /// Between two lanes of a warp, with no barrier of any kind between.
  std::vector<Clash> withinWarps;
};

Clashes findClashes(const Trace& trace, const std::stop_token& stop);

}  // namespace bankscope::hazards
