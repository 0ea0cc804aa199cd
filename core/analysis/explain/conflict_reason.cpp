#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "analysis/explain/phrases.h"
#include "analysis/explain/reason.h"
#include "trace/numbers.h"

namespace bankscope::explaining {
namespace {

/// The lanes of one phase that take turns at one bank. Where several lanes share a turn, only the first is listed.
struct Queue {
  LaneMask phase = 0;
  LaneMask lanes = 0;
  int bank = 0;
};

Queue longestQueueAmong(const Phase& phase, LaneMask among) {
  std::array<LaneMask, warpLanes> waiting{};
  for (const Wavefront& wavefront : phase.wavefronts) {
    for (const Delivery& delivery : wavefront.deliveries) {
      if ((delivery.lanes & among) != 0) waiting[delivery.firstBank] |= laneBit(lowestLane(delivery.lanes));
    }
  }
  const auto bank = std::ranges::max_element(waiting, {}, laneCount) - waiting.begin();
  return {phase.lanes, waiting[bank], static_cast<int>(bank)};
}

Queue longestQueue(const Schedule& schedule) {
  // The two quarter-warps of a staggered phase do not wait for each other.
  const int width = schedule.rules.phaseLanes / (schedule.rules.staggered ? 2 : 1);
  Queue longest;
  for (const Phase& phase : schedule.phases) {
    for (int first = lowestLane(phase.lanes); first <= highestLane(phase.lanes); first += width) {
      const Queue queue = longestQueueAmong(phase, laneRun(first, width));
      if (laneCount(queue.lanes) > laneCount(longest.lanes)) longest = queue;
    }
  }
  return longest;
}

int distinctWords(const ExplainedRequest& explained, LaneMask lanes) {
  std::set<Address> words;
  for (int lane : LanesOf(lanes)) words.insert(explained.wordOf(lane));
  return static_cast<int>(words.size());
}

std::string_view whyNoBroadcast(const ExplainedRequest& explained) {
  if (explained.request.op == Op::CpAsync) return "cp.async never broadcasts, so they take turns.";
  if (explained.request.op == Op::AtomicCas) {
    return "Atomics never broadcast, so they take turns, and compare-and-swap makes every pass twice.";
  }
  if (explained.schedule.rules.sharing == Sharing::None) return "Atomics never broadcast, so they take turns.";
  if (explained.schedule.rules.sharing == Sharing::OneWord) {
    return "On 1.x a wavefront broadcasts only one word, and every other bank serves one lane.";
  }
  return "On 1.x a bank stores to one address at a time, even within a word.";
}

/// Explains why lanes queue although some of them want the same word.
std::string turnsSentences(const ExplainedRequest& explained, const Queue& queue, int words) {
  return fmt::format("{} want {} of bank {}. {}", lanesPhrase(queue.lanes),
                     words == 1 ? "the same word" : spelled(words) + " words", queue.bank, whyNoBroadcast(explained));
}

std::string_view phaseAside(const ExplainedRequest& explained, const Queue& queue) {
  const PhaseRules& rules = explained.schedule.rules;
  if (matricesOf(explained.request.op) > 0) return ", the rows of one matrix,";
  if (rules.paired()) return ", in one paired phase,";
  return queue.phase == allLanes ? "" : ", in one phase,";
}

std::string conflictSentence(const ExplainedRequest& explained, const Queue& queue) {
  const PhaseRules& rules = explained.schedule.rules;
  const std::string who = fmt::format("{}{}", lanesPhrase(queue.lanes), phaseAside(explained, queue));
  const std::string many = spelled(laneCount(queue.lanes));
  const std::string banks = banksPhrase(queue.bank, rules.banksPerLane);
  if (rules.sharing == Sharing::Broadcast && rules.sharedBytes > explained.arch.rowBytes()) {
    return fmt::format("{} want {} in {} different {}-byte rows.", who, banks, many, rules.sharedBytes);
  }
  return fmt::format("{} want {} different words of {}{}{}.", who, many, rules.banksPerLane > 1 ? "each of " : "",
                     banks, rules.passes == 2 ? ", and compare-and-swap makes every pass twice" : "");
}

/// Says how far apart the first two lanes of the queue are. It is used where the lanes have no single stride.
std::string distanceSentence(const ExplainedRequest& explained, const Queue& queue) {
  const int first = lowestLane(queue.lanes);
  const int second = lowestLane(queue.lanes & ~laneBit(first));
  const Address low = std::min(explained.wordOf(first), explained.wordOf(second));
  const Address high = std::max(explained.wordOf(first), explained.wordOf(second));
  const std::string apart =
      fmt::format("lie {} words apart, and the banks repeat every {}", high - low, explained.arch.banks);
  const SharedArray* array = explained.array;
  const auto elementOf = [&](int lane) {
    return array == nullptr || array->implicit ? "" : elementNameAt(*array, explained.request.address[lane]);
  };
  const std::string one = elementOf(first);
  const std::string other = elementOf(second);
  if (one == other) return fmt::format("Words {} and {} {}.", low, high, apart);
  const auto rowOf = [&](int lane) {
    return (explained.request.address[lane] - array->base) / array->elementBytes / std::max(array->extents.back(), 1U);
  };
  if (array->extents.size() < 2 || rowOf(first) == rowOf(second))
    return fmt::format("Their {} and {} {}.", one, other, apart);
  return fmt::format("With a row pitch of {}, {} and {} {}.", counted(array->extents.back(), "element"), one, other,
                     apart);
}

std::string causeSentence(const ExplainedRequest& explained, const Queue& queue) {
  const LaneMask served = servedLanes(explained.request);
  if (auto sentence = strideSentence(explained, served & queue.phase, StrideFactor::Shared)) return *sentence;
  // A stride often holds for only part of a warp, as where the warp spans two rows of a block.
  const int first = lowestLane(queue.lanes);
  const int last = highestLane(queue.lanes);
  const LaneMask between = served & laneRun(first, last - first + 1);
  if (auto sentence = strideSentence(explained, between, StrideFactor::Shared); sentence && laneCount(between) > 2) {
    return fmt::format("From lane {} to lane {}, t{}", first, last, sentence->substr(1));
  }
  return distanceSentence(explained, queue);
}

}  // namespace

Reason conflictReason(const ExplainedRequest& explained) {
  constexpr std::string_view stagger =
      "On 2.x a half-warp of 16-byte accesses takes one wavefront more than the worse of its quarter-warps";
  const Queue queue = longestQueue(explained.schedule);
  if (laneCount(queue.lanes) < 2) return {fmt::format("{}, even where no lanes meet in a bank.", stagger)};

  const int words = distinctWords(explained, queue.lanes);
  if (words < laneCount(queue.lanes)) return {turnsSentences(explained, queue, words), queue.lanes, queue.bank};
  const std::string cause =
      explained.schedule.rules.staggered ? fmt::format("{}.", stagger) : causeSentence(explained, queue);
  return {fmt::format("{} {}", conflictSentence(explained, queue), cause), queue.lanes, queue.bank};
}

}  // namespace bankscope::explaining
