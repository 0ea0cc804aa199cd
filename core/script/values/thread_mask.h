#pragma once

#include <array>

#include "model/lanes.h"

namespace bankscope::script {

inline constexpr int mostWarps = 32;

/// A set of a block's threads. Most masks touch few warps, and every operation skips the others.
class ThreadMask {
 public:
  static ThreadMask firstThreads(int count) {
    ThreadMask mask;
    for (int warp = 0; warp * warpLanes < count; ++warp) mask.set(warp, laneRun(0, count - warp * warpLanes));
    return mask;
  }

  LaneMask operator[](int warp) const { return lanes_[warp]; }
  void set(int warp, LaneMask lanes) {
    lanes_[warp] = lanes;
    warps_ = lanes != 0 ? warps_ | laneBit(warp) : warps_ & ~laneBit(warp);
  }
  void add(int thread) { set(thread / warpLanes, lanes_[thread / warpLanes] | laneBit(thread % warpLanes)); }
  bool has(int thread) const { return hasLane(lanes_[thread / warpLanes], thread % warpLanes); }

  /// The warps that have a thread in the set.
  LanesOf warps() const { return LanesOf(warps_); }
  int warpCount() const { return laneCount(warps_); }
  bool any() const { return warps_ != 0; }
  bool none() const { return warps_ == 0; }
  /// The lowest thread. The set must not be empty.
  int first() const { return lowestLane(warps_) * warpLanes + lowestLane(lanes_[lowestLane(warps_)]); }
  int count() const {
    int threads = 0;
    for (const int warp : warps()) threads += laneCount(lanes_[warp]);
    return threads;
  }

  /// The threads of the set that are in one of these lanes.
  ThreadMask inLanes(LaneMask lanes) const {
    ThreadMask part;
    for (const int warp : warps()) part.set(warp, lanes_[warp] & lanes);
    return part;
  }
  /// The threads that have the same `keyOf(thread)` as the first. The set must not be empty.
  template <class KeyOf>
  ThreadMask likeFirst(KeyOf keyOf) const {
    const auto key = keyOf(first());
    ThreadMask part;
    forEach([&](int thread) {
      if (keyOf(thread) == key) part.add(thread);
    });
    return part;
  }

  template <class Visit>
  void forEach(Visit visit) const {
    for (const int warp : warps()) {
      for (const int lane : LanesOf(lanes_[warp])) visit(warp * warpLanes + lane);
    }
  }

  ThreadMask& operator|=(const ThreadMask& other) {
    for (const int warp : other.warps()) lanes_[warp] |= other[warp];
    warps_ |= other.warps_;
    return *this;
  }
  ThreadMask& operator&=(const ThreadMask& other) {
    for (const int warp : warps()) set(warp, lanes_[warp] & other[warp]);
    return *this;
  }
  ThreadMask& operator-=(const ThreadMask& other) {
    for (const int warp : LanesOf(warps_ & other.warps_)) set(warp, lanes_[warp] & ~other[warp]);
    return *this;
  }
  friend ThreadMask operator|(ThreadMask a, const ThreadMask& b) { return a |= b; }
  friend ThreadMask operator&(ThreadMask a, const ThreadMask& b) { return a &= b; }
  friend ThreadMask operator-(ThreadMask a, const ThreadMask& b) { return a -= b; }
  bool operator==(const ThreadMask&) const = default;

 private:
  std::uint32_t warps_ = 0;
  std::array<LaneMask, mostWarps> lanes_{};
};

}  // namespace bankscope::script
