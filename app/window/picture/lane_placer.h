#pragma once

#include <optional>

#include "model/request.h"

namespace bankscope {

/// A request that is being drawn, and which lane is to be placed next.
class LanePlacer {
 public:
  /// Starts at the first lane that is off, or at lane 0 if all are on. The same request again changes nothing.
  void start(const Request& request);

  const Request& request() const { return request_; }
  /// The lane to place next. There is none once every lane has had its turn.
  std::optional<int> next() const { return next_; }
  bool hasLanesOff() const { return lanesOff() != 0; }
  LaneMask lanesAt(Address element) const;

  void placeNext(Address element);
  void move(int lane, Address element);
  /// Switches the lanes off, and makes the lowest inactive lane the next to place.
  void switchOff(LaneMask lanes);
  /// Switches off the lane that had the turn before this one.
  void takeBack();
  /// Makes this lane the next to place. The number wraps around within the lanes that the operation uses.
  void chooseNext(int lane);

 private:
  LaneMask lanesOff() const { return addressedLanes(request_.op) & ~request_.active; }
  void passTurnAfter(int lane, bool wasOn);

  Request request_;
  std::optional<int> next_ = 0;
};

}  // namespace bankscope
