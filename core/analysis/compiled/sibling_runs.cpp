#include "analysis/compiled/sibling_runs.h"

#include <algorithm>

namespace bankscope::compiled {
namespace {

using Run = std::span<Access>;

/// Calls `visit` with each two neighbouring runs of accesses whose stretches are siblings.
template <class Visit>
void forSiblingRuns(Run accesses, const StretchTree& tree, Visit visit) {
  Run before;
  while (!accesses.empty()) {
    const std::uint32_t stretch = accesses.front().stretch;
    const Run run(accesses.begin(),
                  std::ranges::find_if(accesses, [&](const Access& each) { return each.stretch != stretch; }));
    if (!before.empty() && tree.areSiblings(before.front().stretch, stretch)) visit(before, run);
    before = run;
    accesses = accesses.subspan(run.size());
  }
}

bool canJoin(const Access& a, const Access& b) {
  return a.plain && b.plain && !a.removed && !b.removed && a.op == b.op && a.place == b.place &&
         (a.active & b.active) == 0;
}

Run leadingLoads(Run run) {
  constexpr std::size_t mostHoisted = 16;
  run = run.first(std::min(run.size(), mostHoisted));
  return {run.begin(), std::ranges::find_if(run, &Access::writes)};
}

}  // namespace

void joinArms(std::span<Access> accesses, const StretchTree& tree, Rewriter& rewriter) {
  forSiblingRuns(accesses, tree, [&](Run first, Run second) {
    if (tree.isRound(first.front().stretch)) return;
    for (Access& load : leadingLoads(first)) {
      for (Access& other : leadingLoads(second)) {
        if (canJoin(load, other)) rewriter.joinArms(load, other);
      }
    }
    if (first.back().writes && canJoin(first.back(), second.back())) rewriter.joinArms(first.back(), second.back());
  });
}

void markLeftOvers(std::span<Access> accesses, const StretchTree& tree) {
  forSiblingRuns(accesses, tree, [&](Run full, Run last) {
    if (!tree.isRound(last.front().stretch) || last.size() >= full.size()) return;
    if (full.front().site != last.front().site || full.back().site != last.back().site) return;
    for (Access& access : last) access.leftOver = true;
  });
}

}  // namespace bankscope::compiled
