#include "analysis/hazards/lane_order.h"

#include <algorithm>

namespace bankscope::hazards {

void LaneOrder::pass(LaneMask lanes, RequestId time) {
  lastOfAny_ = time;
  if (lanes == allLanes) {
    lastOfAll_ = time;
    return;
  }
  Clock joined{};
  for (const int lane : LanesOf(lanes)) {
    for (int other = 0; other < warpLanes; ++other) joined[other] = std::max(joined[other], clocks_[lane][other]);
    joined[lane] = time;
  }
  for (const int lane : LanesOf(lanes)) clocks_[lane] = joined;
}

LaneMask LaneOrder::unorderedFor(int lane, LaneMask others, RequestId time) const {
  LaneMask unordered = 0;
  for (const int other : LanesOf(time > lastOfAll_ ? others : 0)) {
    if (time > clocks_[lane][other]) unordered |= laneBit(other);
  }
  return unordered;
}

LaneMask LaneOrder::withoutOwnBarrierSince(LaneMask lanes, RequestId time) const {
  LaneMask without = 0;
  for (const int lane : LanesOf(time > lastOfAll_ ? lanes : 0)) {
    if (time > clocks_[lane][lane]) without |= laneBit(lane);
  }
  return without;
}

}  // namespace bankscope::hazards
