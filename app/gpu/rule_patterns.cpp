#include "gpu/rule_patterns.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <initializer_list>

namespace bankscope {
namespace {

using Requests = std::vector<Request>;
using Numbers = std::initializer_list<int>;
/// Returns the element that a lane accesses in pattern number `n` of a family. A negative element makes the lane
/// inactive.
using Family = std::function<int(int lane, int n)>;

struct Kind {
  Op op;
  int bytes;
};
using Kinds = std::initializer_list<Kind>;

Requests each(Kinds kinds, Numbers numbers, const Family& family) {
  Requests requests;
  for (const auto [op, bytes] : kinds) {
    for (const int n : numbers) {
      Request& request = requests.emplace_back(Request{.op = op, .bytes = bytes});
      for (int lane = 0; lane < warpLanes; ++lane) {
        if (const int element = family(lane, n); element >= 0) request.place(lane, element * bytes);
      }
    }
  }
  return requests;
}

Requests operator+(Requests first, const Requests& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

int strided(int lane, int stride) { return lane * stride; }
int inRuns(int lane, int run) { return lane / run; }
/// Each run of lanes shares an element, and all those elements are in the same banks.
int inRunsOfOneBank(int lane, int run) { return lane / run * 32; }
/// Each run of lanes starts again at bank 0 in a row of its own, which is conflict-free only if the runs are served in
/// separate phases.
int rowForEachRun(int lane, int run) { return lane / run * 32 + lane % run; }
/// Lane l shares its element with lane l ^ distance, and no two others do.
int sharedAtDistance(int lane, int distance) {
  const int bit = static_cast<int>(std::bit_floor(static_cast<unsigned>(distance)));
  const int lower = std::min(lane, lane ^ distance);
  return lower / (2 * bit) * bit + lower % bit;
}
int pairedButFor(int lane, int odd) { return lane == odd ? 64 + lane / 2 : lane / 2; }
int firstLanesOnly(int lane, int lanes) { return lane < lanes ? lane : -1; }
int everyNthInOneBank(int lane, int nth) { return lane % nth == 0 ? lane * 32 : -1; }

}  // namespace

std::vector<Rule> modelRules() {
  const Kinds words{{Op::Load, 4}, {Op::Store, 4}};
  const Kinds narrow{{Op::Load, 1}, {Op::Load, 2}, {Op::Store, 1}, {Op::Store, 2}};
  const Kinds doubles{{Op::Load, 8}, {Op::Store, 8}};
  const Kinds quads{{Op::Load, 16}, {Op::Store, 16}};
  const Kinds wideLoads{{Op::Load, 8}, {Op::Load, 16}};
  const Kinds wideStores{{Op::Store, 8}, {Op::Store, 16}};
  const Kinds matrixLoads{{Op::LdmatrixX1, 16}, {Op::LdmatrixX2, 16}, {Op::LdmatrixX4, 16}};
  const Kinds matrixStores{{Op::StmatrixX1, 16}, {Op::StmatrixX2, 16}, {Op::StmatrixX4, 16}};
  const Kinds atomics{{Op::Atomic, 4}, {Op::Atomic, 8}};
  const Kinds increments{{Op::AtomicInc, 4}};
  const Kinds swaps{{Op::AtomicCas, 4}, {Op::AtomicCas, 8}};
  const Kinds copies{{Op::CpAsync, 4}, {Op::CpAsync, 8}};
  const Numbers strides{1, 2, 3, 4, 8, 9};
  const Numbers runs{2, 4, 8, 32};
  const auto wide = [&](Kinds kinds) { return each(kinds, strides, strided) + each(kinds, {4, 8, 16}, rowForEachRun); };
  const auto shared = [&](Kinds kinds) { return each(kinds, strides, strided) + each(kinds, runs, inRuns); };

  return {
      {"banks", "32 banks of 4 bytes each deliver one word a cycle",
       each(words, {1, 2, 3, 4, 5, 6, 8, 12, 16, 17, 24, 31, 32, 33, 48, 64}, strided) +
           each(words, {8, 16}, rowForEachRun)},
      {"broadcast", "lanes on one word are served together",
       each(words, runs, inRuns) + each(words, runs, inRunsOfOneBank)},
      {"narrow", "the bytes of one word are served together", each(narrow, {1, 2, 4, 8, 32, 128}, strided)},
      {"inactive-lanes", "lanes that are switched off ask for nothing",
       each(words, {2, 3, 4, 8, 32}, everyNthInOneBank)},
      {"phases-8", "8 bytes a lane take two phases of 16 lanes", wide(doubles)},
      {"phases-16", "16 bytes a lane take four phases of 8 lanes", wide(quads)},
      {"empty-phases", "an empty phase still takes a cycle",
       each(wideLoads, {4, 8, 16}, firstLanesOnly) + each(wideStores, {1, 8, 16}, firstLanesOnly)},
      {"paired-loads", "wide loads take half the phases if lanes l and l ^ 1, or l ^ 2, agree",
       each(wideLoads, {1, 2}, sharedAtDistance) + each(wideLoads, {4, 8, 16, 32}, inRuns) +
           each(wideLoads, {4, 8}, inRunsOfOneBank)},
      {"unpaired-loads", "no other sharing does that, and one lane out of step ends it",
       each(wideLoads, {3, 4, 8, 16}, sharedAtDistance) + each(wideLoads, {0, 13, 31}, pairedButFor)},
      {"unpaired-stores", "stores never pair",
       each(wideStores, {1, 2}, sharedAtDistance) + each(wideStores, runs, inRuns)},
      {"ldmatrix", "ldmatrix takes one phase for each matrix", shared(matrixLoads)},
      {"stmatrix", "stmatrix takes one phase for each matrix", shared(matrixStores)},
      {"atomics", "atomics never broadcast", shared(atomics)},
      {"increments", "adding 1 without a result does broadcast", shared(increments)},
      {"compare-and-swap", "compare-and-swap makes every pass twice", shared(swaps)},
      {"copies", "cp.async never broadcasts, and takes up to 2 cycles more", shared(copies)},
      {"latency", "each conflict adds 2 cycles to a load's latency",
       each({{Op::Load, 4}, {Op::Load, 8}, {Op::Load, 16}, {Op::LdmatrixX4, 16}}, {2, 3, 4, 8, 16, 32}, strided),
       Rule::About::Latency},
  };
}

}  // namespace bankscope
