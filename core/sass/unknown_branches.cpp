#include "sass/unknown_branches.h"

#include <algorithm>

namespace bankscope::sass {

const Region* UnknownBranches::skip(const Execution& x, Causes causes) {
  const Region& region = flow_.regionOf(x.group.at);
  if (region.onlyWay || !region.isHarmless()) return nullptr;
  forgetGlobalWrites(x, region);
  forgetWrites(x.warp, x.group.lanes, region, causes);
  for (RegisterId barrier = 0; barrier < convergenceBarrierCount; ++barrier) {
    if (region.barriers[barrier]) x.warp.convergence.leave(barrier, x.group.lanes);
  }
  if (region.hasBlockBarrier) machine_.leftEarly |= causes;
  if (region.syncsCopies) machine_.recorder.recordCopySync(x.instruction, x.warp, CopySync::Kind::WaitForAll);
  return &region;
}

std::uint32_t UnknownBranches::assume(const Execution& x, LaneMask lanes, Causes causes) {
  const Region& region = flow_.regionOf(x.group.at);
  if (region.onlyWay) return *region.onlyWay;
  forgetGlobalWrites(x, region);
  machine_.recorder.reportAssumption(x.instruction, causes, region.accesses);
  if (region.hasBlockBarrier)
    barriers_.loseOrder(x.instruction, "a barrier lies under a branch whose way is not known");
  const bool leadsBack = !x.instruction.targets.empty() && x.instruction.targets.front() <= x.group.at;
  if (leadsBack && (causes & cause::order) != 0)
    machine_.recorder.giveUpOnRaces(x.instruction, "this loop waits for other threads");
  std::vector<Assumption>& assumptions = assumptions_[x.warp.number];
  const auto isThisOne = [&](const Assumption& each) { return each.region == &region && (lanes & ~each.lanes) == 0; };
  if (std::ranges::any_of(assumptions, isThisOne)) return region.outward;
  assumptions.push_back({&region, lanes, x.warp.returns[lowestLane(lanes)].size(), causes});
  x.warp.assumed |= lanes;
  if (region.end != Region::End::Mixed) isJoin_[region.join] = true;
  // The stores on this way may not happen, and those on another may.
  if (region.writesShared) machine_.shared.distrust(causes);
  return region.inward;
}

void UnknownBranches::notePremises(const Execution& x) {
  if (!flow_.regionOf(x.group.at).accesses.empty()) machine_.recorder.reportPremises(x.instruction, x.guard.causes);
}

void UnknownBranches::arrive(Warp& warp, LaneMask lanes, std::uint32_t at) {
  if (!isJoin_[at]) return;
  std::vector<Assumption>& assumptions = assumptions_[warp.number];
  const std::size_t depth = warp.returns[lowestLane(lanes)].size();
  warp.assumed = 0;
  for (Assumption& each : assumptions) {
    const bool isOver = each.region->join == at && each.region->end != Region::End::Mixed && each.depth == depth;
    if (isOver && (each.lanes & lanes) != 0) {
      forgetWrites(warp, each.lanes & lanes, *each.region, each.causes);
      // The way that was not taken may have waited.
      if (each.region->syncsCopies && at < code_.size())
        machine_.recorder.recordCopySync(code_[at], warp, CopySync::Kind::WaitForAll);
      each.lanes &= ~lanes;
    }
    warp.assumed |= each.lanes;
  }
  std::erase_if(assumptions, [](const Assumption& each) { return each.lanes == 0; });
}

void UnknownBranches::forgetGlobalWrites(const Execution& x, const Region& region) {
  if (region.storePointers.empty()) return;
  Causes marks = region.storedBuffers;
  for (const RegisterId id : region.storePointers) marks |= x.registerAt(id).causes;
  machine_.buffers.forget(marks, x.warp.number);
}

void UnknownBranches::forgetWrites(Warp& warp, LaneMask lanes, const Region& region, Causes causes) {
  const Causes why = causes | region.windows;
  const LaneGroup group{.lanes = lanes};
  for (const std::uint32_t at : region.frameStores) {
    const Words address = Execution(code_[at], group, warp, machine_).offset(code_[at].address());
    for (int byte = 0; byte < code_[at].accessBytes(); byte += 4) {
      warp.local.store(laneWise([byte](Word start) { return start + byte; }, address), 4, lanes, Words::unknown(why));
    }
  }
  if (region.writesAnyLocal) warp.local.forget(lanes, why);
  for (const Operand& result : region.results) forgetResult(warp, result, 1, lanes, why);
}

}  // namespace bankscope::sass
