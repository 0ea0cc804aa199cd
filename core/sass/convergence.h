#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/lanes.h"
#include "sass/operand.h"

namespace bankscope::sass {

/// Lanes of a warp that run together.
struct LaneGroup {
  /// The index of their next instruction.
  std::uint32_t at = 0;
  LaneMask lanes = 0;
  /// They passed a WARPSYNC along with lanes that are at another instruction, and so cannot see all that take part in a
  /// vote.
  bool hasPartnersElsewhere = false;
};

/// Keeps the groups into which a warp has parted. As on the GPU, lanes that part stay apart, even at the same
/// instruction, until they wait for each other at a BSYNC, a WARPSYNC or a BAR.
class Convergence {
 public:
  explicit Convergence(LaneMask lanes) : alive_(lanes), ready_{{.lanes = lanes}} {}

  /// The lanes that have not exited.
  LaneMask alive() const { return alive_; }

  /// Removes a group that can run, and returns it. There is none if all wait at a block barrier, or have exited.
  std::optional<LaneGroup> take();
  /// Makes a group the next to run. One without lanes is dropped.
  void put(LaneGroup group);
  /// Makes it the last to run.
  void putLast(LaneGroup group) { ready_.insert(ready_.begin(), group); }
  void exit(LaneMask lanes) { alive_ &= ~lanes; }

  /// The lanes that one lane will wait for at a convergence barrier. Each thread has its own, since two arms of a
  /// branch may use the same barrier at once.
  LaneMask& members(RegisterId barrier, int lane) { return members_[barrier][lane]; }
  /// These lanes will not come to the barrier, so the others no longer wait for them.
  void leave(RegisterId barrier, LaneMask lanes);

  void waitAtConvergence(LaneGroup group, RegisterId barrier) { waiting_.push_back({group, barrier}); }
  void waitForLanes(LaneGroup group, LaneMask others) { waiting_.push_back({group, atWarpBarrier, others}); }
  void waitForBlock(LaneGroup group) { waiting_.push_back({group, atBlockBarrier}); }
  void passBlockBarrier() { release(atBlockBarrier, allLanes); }

 private:
  static constexpr RegisterId atWarpBarrier = convergenceBarrierCount;
  static constexpr RegisterId atBlockBarrier = convergenceBarrierCount + 1;

  struct Waiter {
    LaneGroup group;
    /// A convergence barrier, or one of the two kinds above.
    RegisterId barrier = 0;
    LaneMask others = 0;
  };

  LaneMask awaitedBy(const Waiter& waiter) const;
  void releaseSome();
  /// Lets those of the lanes that wait at the barrier go on, joined where they are at the same instruction.
  void release(RegisterId barrier, LaneMask lanes);

  LaneMask alive_;
  std::vector<LaneGroup> ready_;
  std::vector<Waiter> waiting_;
  std::array<std::array<LaneMask, warpLanes>, convergenceBarrierCount> members_{};
};

}  // namespace bankscope::sass
