#pragma once

#include <algorithm>
#include <array>

#include "trace/trace.h"

namespace bankscope::hazards {

/// The happens-before order among the lanes of one warp, kept as a vector clock for each lane.
///
/// A barrier's time is the number of the first request that comes after it. Times never decrease.
class LaneOrder {
 public:
  /// Records a barrier. Its lanes wait for each other, and so for every lane that any of them has waited for before.
  void pass(LaneMask lanes, RequestId time);

  /// Returns those of `others` whose accesses just before `time` are not yet ordered before what `lane` does next.
  LaneMask unorderedFor(int lane, LaneMask others, RequestId time) const;

  /// Returns those of `lanes` that have passed no barrier at or after `time`.
  LaneMask withoutBarrierSince(LaneMask lanes, RequestId time) const {
    return time > lastOfAny_ ? lanes : withoutOwnBarrierSince(lanes, time);
  }

 private:
  /// For each lane, the time up to which its accesses are known to be done.
  using Clock = std::array<RequestId, warpLanes>;

  LaneMask withoutOwnBarrierSince(LaneMask lanes, RequestId time) const;

  std::array<Clock, warpLanes> clocks_{};
  /// Nearly all barriers hold the whole warp. Those only set this time, which is cheaper than updating the clocks.
  RequestId lastOfAll_ = 0;
  RequestId lastOfAny_ = 0;
};

inline void LaneOrder::pass(LaneMask lanes, RequestId time) {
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

inline LaneMask LaneOrder::unorderedFor(int lane, LaneMask others, RequestId time) const {
  LaneMask unordered = 0;
  for (const int other : LanesOf(time > lastOfAll_ ? others : 0)) {
    if (time > clocks_[lane][other]) unordered |= laneBit(other);
  }
  return unordered;
}

inline LaneMask LaneOrder::withoutOwnBarrierSince(LaneMask lanes, RequestId time) const {
  LaneMask without = 0;
  for (const int lane : LanesOf(time > lastOfAll_ ? lanes : 0)) {
    if (time > clocks_[lane][lane]) without |= laneBit(lane);
  }
  return without;
}

}  // namespace bankscope::hazards
