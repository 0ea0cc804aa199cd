#include "sass/barriers.h"

#include <fmt/format.h>

namespace bankscope::sass {

void BlockBarriers::approach(const Execution& x) {
  const int lane = lowestLane(x.lanes());
  const Words name = x.integer(1);
  const Words count = x.integer(2);
  // Where one register gives both, the count is in its upper half.
  const bool isPacked = x.operand(1).kind == OperandKind::Register && x.operand(2).kind == OperandKind::Register;
  Visit& visit = visits_[x.warp.number];
  if (visit.instruction == nullptr) visit.votes = Truths::where(0);
  visit = {.instruction = &x.instruction,
           .barrier = static_cast<int>(name.of[lane] % arrived_.size()),
           .threads = count.of[lane] >> (isPacked ? 16 : 0),
           .votes = select(x.guard, x.truth(3), visit.votes)};
  if (!hasLane(name.known & count.known, lane)) {
    visit.threads = warpLanes;
    loseOrder(x.instruction, "which threads meet at this barrier is not known");
  }
}

void BlockBarriers::loseOrder(const Instruction& instruction, std::string_view because) {
  machine_.recorder.giveUpOnRaces(instruction, because);
  machine_.shared.distrust(cause::order);
  ignoresNamed_ = true;
}

void BlockBarriers::arrive(Warp& warp) {
  Visit& visit = visits_[warp.number];
  if (warp.convergence.alive() != 0) {
    const bool isNamed = visit.threads != 0 && visit.threads < machine_.call.block.volume();
    visit.isWaiting = !visit.instruction->has("ARV") && !(ignoresNamed_ && isNamed);
    if (!ignoresNamed_ || visit.isWaiting) {
      arrived_[visit.barrier] |= laneBit(warp.number);
      expectedThreads_[visit.barrier] = visit.threads;
    }
    if (!visit.isWaiting) {
      machine_.recorder.giveUpOnRaces(*visit.instruction, "the block uses named barriers");
      warp.reduction = Words::unknown(cause::order);
      warp.convergence.passBlockBarrier();
      visit.instruction = nullptr;
    }
  }
  // A warp that exits may be the last one that any barrier was waiting for.
  for (std::size_t barrier = 0; barrier < arrived_.size(); ++barrier) passIfComplete(static_cast<int>(barrier));
}

BlockBarriers::WarpMask BlockBarriers::aliveWarps() const {
  WarpMask alive = 0;
  for (const Warp& warp : warps_) alive |= warp.convergence.alive() != 0 ? laneBit(warp.number) : 0;
  return alive;
}

void BlockBarriers::passIfComplete(int barrier) {
  const WarpMask arrived = arrived_[barrier];
  if (arrived == 0) return;
  const std::uint32_t expected = expectedThreads_[barrier];
  if ((expected != 0 && std::cmp_greater_equal(laneCount(arrived) * warpLanes, expected)) ||
      (aliveWarps() & ~arrived) == 0) {
    pass(barrier);
  }
}

void BlockBarriers::pass(int barrier) {
  WarpMask waiting = 0;
  for (const int warp : LanesOf(std::exchange(arrived_[barrier], 0))) {
    if (visits_[warp].isWaiting && visits_[warp].barrier == barrier) waiting |= laneBit(warp);
  }
  if (waiting == 0) return;
  if (waiting == aliveWarps()) {
    machine_.recorder.recordBlockBarrier();
    machine_.shared.passBarrier();
    machine_.buffers.memory().passBarrier();
  } else if (laneCount(waiting) > 1) {
    machine_.recorder.giveUpOnRaces(*visits_[lowestLane(waiting)].instruction, "the block uses named barriers");
  }
  const Words reduction = reductionOf(waiting);
  for (const int warp : LanesOf(waiting)) {
    warps_[warp].reduction = reduction;
    warps_[warp].convergence.passBlockBarrier();
    visits_[warp] = {};
  }
}

Words BlockBarriers::reductionOf(WarpMask warps) const {
  const Instruction& instruction = *visits_[lowestLane(warps)].instruction;
  if (!instruction.has("RED")) return {};
  if (machine_.leftEarly != 0) return Words::unknown(machine_.leftEarly);
  std::uint32_t yes = 0;
  std::uint32_t no = 0;
  for (const int warp : LanesOf(warps)) {
    const Truths& votes = visits_[warp].votes;
    const LaneMask lanes = warps_[warp].convergence.alive();
    if ((lanes & ~votes.known()) != 0) return Words::unknown(votes.causes);
    yes += laneCount(lanes & votes.on);
    no += laneCount(lanes & votes.off);
  }
  return Words::all(instruction.has("AND") ? std::uint32_t{no == 0} : yes);
}

void BlockBarriers::breakDeadlock() {
  const Visit& stuck = *std::ranges::find(visits_, true, &Visit::isWaiting);
  const bool isCertain = !ignoresNamed_ && machine_.leftEarly == 0 && machine_.recorder.isComplete();
  if (isCertain) {
    machine_.recorder.stop(DiagnosticCode::DivergentBarrier, stuck.instruction,
                           fmt::format("{} waits for threads that never come, so the kernel would hang",
                                       quoted(*stuck.instruction->listed)));
  }
  machine_.recorder.giveUpOnRaces(*stuck.instruction, "which threads meet at this barrier is not known");
  pass(stuck.barrier);
}

}  // namespace bankscope::sass
