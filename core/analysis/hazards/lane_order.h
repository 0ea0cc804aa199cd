#pragma once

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

}  // namespace bankscope::hazards
