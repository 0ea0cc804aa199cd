#pragma once

#include <algorithm>
#include <array>

#include "trace/trace.h"

namespace bankscope::hazards {

/// Which accesses of a warp's lanes its barriers have put before which other lanes: a vector clock for each lane.
///
/// A time is the number of the first request that comes after it, and never goes back.
class LaneOrder {
 public:
  /// These lanes wait for each other, and so for all that any of them has waited for.
  void pass(LaneMask lanes, RequestId time);

  /// Those of `others` whose accesses just before `time` are not yet ordered before what `lane` does next.
  LaneMask unorderedFor(int lane, LaneMask others, RequestId time) const;

  /// Those of `lanes` that have passed no barrier from `time` on.
  LaneMask withoutBarrierSince(LaneMask lanes, RequestId time) const {
    return time > lastOfAny_ ? lanes : withoutOwnBarrierSince(lanes, time);
  }

 private:
  /// For each lane, the time up to which its accesses are known to be done.
  using Clock = std::array<RequestId, warpLanes>;

  LaneMask withoutOwnBarrierSince(LaneMask lanes, RequestId time) const;

  std::array<Clock, warpLanes> clocks_{};
  /// Nearly all barriers are of the whole warp. They leave the clocks alone.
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
