#include "sass/convergence.h"

#include <algorithm>

namespace bankscope::sass {

std::optional<LaneGroup> Convergence::take() {
  if (ready_.empty()) releaseSome();
  if (ready_.empty()) return std::nullopt;
  const LaneGroup group = ready_.back();
  ready_.pop_back();
  return group;
}

void Convergence::put(LaneGroup group) {
  if (group.lanes != 0) ready_.push_back(group);
}

void Convergence::leave(RegisterId barrier, LaneMask lanes) {
  for (const int lane : LanesOf(~lanes)) members_[barrier][lane] &= ~lanes;
}

LaneMask Convergence::awaitedBy(const Waiter& waiter) const {
  LaneMask awaited = waiter.group.lanes | waiter.others;
  if (waiter.barrier < convergenceBarrierCount) {
    for (const int lane : LanesOf(waiter.group.lanes)) awaited |= members_[waiter.barrier][lane];
  }
  return awaited & alive_;
}

void Convergence::releaseSome() {
  const Waiter* earliest = nullptr;
  for (const Waiter& waiter : waiting_) {
    if (waiter.barrier == atBlockBarrier) continue;
    LaneMask present = 0;
    for (const Waiter& other : waiting_) present |= other.barrier == waiter.barrier ? other.group.lanes : 0;
    if (const LaneMask awaited = awaitedBy(waiter); (awaited & ~present) == 0) {
      release(waiter.barrier, awaited);
      return;
    }
    if (earliest == nullptr || waiter.group.at < earliest->group.at) earliest = &waiter;
  }
  // Lanes wait for each other at different barriers. A GPU then lets some go on without the rest.
  if (earliest != nullptr) release(earliest->barrier, awaitedBy(*earliest));
}

void Convergence::release(RegisterId barrier, LaneMask lanes) {
  const auto isReleased = [&](const Waiter& waiter) {
    return waiter.barrier == barrier && (waiter.group.lanes & lanes) != 0;
  };
  bool isUnsure = false;
  for (const Waiter& waiter : waiting_) {
    if (!isReleased(waiter)) continue;
    isUnsure |= waiter.group.hasPartnersElsewhere;
    const auto same = std::ranges::find(ready_, waiter.group.at, &LaneGroup::at);
    (same == ready_.end() ? ready_.emplace_back(LaneGroup{.at = waiter.group.at}) : *same).lanes |= waiter.group.lanes;
  }
  std::erase_if(waiting_, isReleased);
  for (LaneGroup& group : ready_)
    group.hasPartnersElsewhere = isUnsure || (barrier == atWarpBarrier && (lanes & ~group.lanes) != 0);
}

}  // namespace bankscope::sass
