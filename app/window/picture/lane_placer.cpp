#include "window/picture/lane_placer.h"

#include <utility>

namespace bankscope {

void LanePlacer::start(const Request& request) {
  if (std::exchange(request_, request) != request) next_ = hasLanesOff() ? lowestLane(lanesOff()) : 0;
}

LaneMask LanePlacer::lanesAt(Address element) const {
  LaneMask lanes = 0;
  for (int lane : LanesOf(request_.active)) {
    if (request_.address[lane] == element) lanes |= laneBit(lane);
  }
  return lanes;
}

void LanePlacer::placeNext(Address element) {
  if (!next_) return;
  const bool wasOn = hasLane(request_.active, *next_);
  request_.place(*next_, element);
  passTurnAfter(*next_, wasOn);
}

void LanePlacer::move(int lane, Address element) {
  if (!hasLane(addressedLanes(request_.op), lane)) return;
  const bool wasOn = hasLane(request_.active, lane);
  request_.place(lane, element);
  if (!wasOn && next_ == lane) passTurnAfter(lane, wasOn);
}

void LanePlacer::passTurnAfter(int lane, bool wasOn) {
  // Drawing over an existing pattern visits every lane. Filling in a partial one skips the lanes that are already
  // placed.
  const LaneMask later = addressedLanes(request_.op) & ~laneRun(0, lane + 1);
  LaneMask waiting = wasOn ? later : later & lanesOff();
  if (waiting == 0) waiting = lanesOff();
  next_ = waiting != 0 ? std::optional(lowestLane(waiting)) : std::nullopt;
}

void LanePlacer::switchOff(LaneMask lanes) {
  for (int lane : LanesOf(lanes)) request_.switchOff(lane);
  if (lanes != 0) next_ = lowestLane(lanesOff());
}

void LanePlacer::takeBack() {
  const LaneMask earlier = request_.active & laneRun(0, next_.value_or(warpLanes));
  if (earlier == 0) return;
  next_ = highestLane(earlier);
  request_.switchOff(*next_);
}

void LanePlacer::chooseNext(int lane) {
  const int lanes = laneCount(addressedLanes(request_.op));
  next_ = (lane + lanes) % lanes;
}

}  // namespace bankscope
