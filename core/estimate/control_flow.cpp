#include "estimate/control_flow.h"

#include <algorithm>

namespace bankscope::estimate {
namespace {

using Run = std::span<Instruction>;

/// Cuts the instructions into runs that share a region, and calls `visit` on each two adjacent runs whose regions are
/// siblings.
template <class Visit>
void forSiblingRuns(Run instructions, const RegionTree& tree, Visit visit) {
  Run before;
  while (!instructions.empty()) {
    const std::uint32_t region = instructions.front().region;
    const Run run(instructions.begin(),
                  std::ranges::find_if(instructions, [&](const Instruction& each) { return each.region != region; }));
    if (!before.empty() && tree.areSiblings(before.front().region, region)) visit(before, run);
    before = run;
    instructions = instructions.subspan(run.size());
  }
}

bool canJoin(const Instruction& a, const Instruction& b) {
  return a.plain && b.plain && !a.removed && !b.removed && a.op == b.op && a.memory == b.memory &&
         (a.active & b.active) == 0;
}

Run leadingLoads(Run run) {
  constexpr std::size_t mostHoisted = 16;
  run = run.first(std::min(run.size(), mostHoisted));
  return {run.begin(), std::ranges::find_if(run, &Instruction::writes)};
}

}  // namespace

void joinArms(std::span<Instruction> instructions, const RegionTree& tree, Rewriter& rewriter) {
  forSiblingRuns(instructions, tree, [&](Run first, Run second) {
    if (tree.isRound(first.front().region)) return;
    for (Instruction& load : leadingLoads(first)) {
      for (Instruction& other : leadingLoads(second)) {
        if (canJoin(load, other)) rewriter.joinArms(load, other);
      }
    }
    if (first.back().writes && canJoin(first.back(), second.back())) rewriter.joinArms(first.back(), second.back());
  });
}

void markRemainders(std::span<Instruction> instructions, const RegionTree& tree) {
  forSiblingRuns(instructions, tree, [&](Run full, Run last) {
    if (!tree.isRound(last.front().region) || last.size() >= full.size()) return;
    if (full.front().site != last.front().site || full.back().site != last.back().site) return;
    for (Instruction& instruction : last) instruction.inRemainder = true;
  });
}

}  // namespace bankscope::estimate
