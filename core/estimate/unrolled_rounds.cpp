#include "estimate/unrolled_rounds.h"

#include <algorithm>
#include <array>
#include <map>

namespace bankscope::estimate {
namespace {

using TripCounts = std::array<int, warpLanes>;

/// Gives nothing unless these are one whole instruction in each round, with lanes that only ever leave.
std::optional<TripCounts> tripCountsOf(std::span<Instruction* const> rounds, int factor) {
  TripCounts trips{};
  for (int round = 0; round < std::ssize(rounds); ++round) {
    const Instruction& here = *rounds[round];
    const Instruction& before = *rounds[std::max(round - 1, 0)];
    const bool startsPass = round > 0 && round % factor == 0;
    if (here.removed || here.op == Op::CpAsync || matricesOf(here.op) > 0 || here.memory.bytes != before.memory.bytes ||
        (here.active & ~before.active) != 0 || (here.region != before.region) != startsPass)
      return std::nullopt;
    for (const int lane : LanesOf(here.active)) ++trips[lane];
  }
  return trips;
}

/// Replaces one site's rounds. Any that are more than before go to `added`.
void regroup(std::span<Instruction* const> rounds, const Unrolling& unrolling, Rewriter& rewriter,
             std::vector<std::pair<const Instruction*, Instruction>>& added) {
  const int factor = unrolling.factor;
  const int longest = static_cast<int>(rounds.size());
  const std::optional<TripCounts> trips = tripCountsOf(rounds, factor);
  if (!trips || longest < factor || rounds.front()->active == rounds.back()->active) return;
  std::vector<Instruction> made;
  for (const bool isRemainder : {unrolling.isRemainderFirst, !unrolling.isRemainderFirst}) {
    const bool isFirst = isRemainder == unrolling.isRemainderFirst;
    for (int step = 0;; ++step) {
      const Instruction next = rewriter.regrouped(rounds, [&](int lane) -> std::optional<int> {
        const int all = (*trips)[lane];
        const int here = isRemainder ? all % factor : all - all % factor;
        return step < here ? std::optional(isFirst ? step : all - here + step) : std::nullopt;
      });
      if (next.removed) break;
      made.push_back(next);
    }
  }
  for (int round = 0; round < std::ssize(made); ++round) {
    if (round < longest) {
      *rounds[round] = made[round];
    } else {
      added.emplace_back(rounds.back(), made[round]);
    }
  }
}

}  // namespace

void regroupUnrolledRounds(std::vector<Instruction>& instructions, const RegionTree& tree, Rewriter& rewriter) {
  std::vector<std::pair<const Instruction*, Instruction>> added;
  for (auto first = instructions.begin(); first != instructions.end();) {
    const Unrolling& unrolling = tree.unrollingOf(first->region);
    // The arms inside the loop belong to no run.
    const auto end = std::find_if(first + 1, instructions.end(), [&](const Instruction& each) {
      const std::uint32_t run = tree.unrollingOf(each.region).run;
      return run != 0 && run != unrolling.run;
    });
    const auto isInRun = [&](const Instruction& each) { return tree.unrollingOf(each.region).run != 0; };
    const auto hasOtherLanes = [&](const Instruction& each) { return each.active != first->active && isInRun(each); };
    if (unrolling.run != 0 && std::any_of(first, end, hasOtherLanes)) {
      std::map<SiteId, std::vector<Instruction*>> sites;
      for (Instruction& each : std::span(first, end)) {
        if (isInRun(each)) sites[each.site].push_back(&each);
      }
      for (const auto& [site, rounds] : sites) regroup(rounds, unrolling, rewriter, added);
    }
    first = end;
  }
  if (added.empty()) return;
  std::ranges::stable_sort(added, {}, [](const auto& each) { return each.first; });
  std::vector<Instruction> all;
  auto next = added.begin();
  for (const Instruction& instruction : instructions) {
    all.push_back(instruction);
    for (; next != added.end() && next->first == &instruction; ++next) all.push_back(next->second);
  }
  instructions = std::move(all);
}

}  // namespace bankscope::estimate
