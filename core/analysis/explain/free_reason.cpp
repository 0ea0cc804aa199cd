#include <fmt/format.h>

#include "analysis/explain/phrases.h"
#include "analysis/explain/reason.h"

namespace bankscope::explaining {
namespace {

/// Returns the delivery that serves the most lanes, or the first of them if there is a tie.
Delivery widestDelivery(const Schedule& schedule) {
  Delivery widest;
  for (const Phase& phase : schedule.phases) {
    for (const Wavefront& wavefront : phase.wavefronts) {
      for (const Delivery& delivery : wavefront.deliveries) {
        if (laneCount(delivery.lanes) > laneCount(widest.lanes)) widest = delivery;
      }
    }
  }
  return widest;
}

template <typename Key>
bool allAlike(LaneMask lanes, Key key) {
  bool alike = true;
  for (int lane : LanesOf(lanes)) alike &= key(lane) == key(lowestLane(lanes));
  return alike;
}

std::string broadcastSentence(const ExplainedRequest& explained, const Delivery& shared) {
  const std::string who = lanesPhrase(shared.lanes);
  const std::string banks = banksPhrase(shared.firstBank, shared.banks);
  if (!allAlike(shared.lanes, [&](int lane) { return explained.wordOf(lane); })) {
    return fmt::format("{} want {} within one {}-byte row, which 3.x serves at once.", who, banks,
                       explained.schedule.rules.sharedBytes);
  }
  const bool oneAddress = allAlike(shared.lanes, [&](int lane) { return explained.request.address[lane]; });
  const std::string what =
      fmt::format("{}the same word{} of {}", oneAddress ? "" : "parts of ", shared.banks > 1 ? "s" : "", banks);
  if (explained.request.op == Op::AtomicInc) {
    return fmt::format("{} add 1 to {}, and that is the one atomic that broadcasts.", who, what);
  }
  if (groupOf(explained.request.op) == OpGroup::Load) {
    return fmt::format("{} want {}: a broadcast, which is free.", who, what);
  }
  return fmt::format("{} write {}, which takes one wavefront{}.", who, what, oneAddress ? "; one write wins" : "");
}

/// Explains why a request takes more than one phase.
std::string phasesSentence(const ExplainedRequest& explained) {
  const PhaseRules& rules = explained.schedule.rules;
  if (rules.parts > 1) {
    return fmt::format(
        "1.x splits this access into {} 4-byte parts, and serves each half-warp of each in its own phase.",
        spelled(rules.parts));
  }
  if (explained.arch.generation == Generation::Tesla) {
    return "1.x has 16 banks and serves each half-warp in its own phase, so the two never conflict.";
  }
  return fmt::format(
      "A wavefront carries {} bytes, so {}-byte accesses go in {} phases of {} lanes, and lanes in different phases "
      "never conflict.",
      rules.phaseLanes * explained.request.bytes, explained.request.bytes, spelled(rules.phases), rules.phaseLanes);
}

std::string phasesPhrase(int phaseLanes) {
  const int phases = warpLanes / phaseLanes;
  return fmt::format("{} phase{} of {} lanes", spelled(phases), phases == 1 ? "" : "s", phaseLanes);
}

Reason pairedReason(const ExplainedRequest& explained) {
  const PhaseRules& rules = explained.schedule.rules;
  const int distance = rules.pairing == Pairing::Adjacent ? 1 : 2;
  bool someAlone = false;
  for (int lane : LanesOf(explained.request.active)) someAlone |= !hasLane(explained.request.active, lane ^ distance);
  return {fmt::format("Every {}lane finds lane ^ {} {}at the same address, so the load pairs: {} in place of {}.",
                      someAlone ? "active " : "", distance, someAlone ? "inactive or " : "",
                      phasesPhrase(rules.phaseLanes), phasesPhrase(rules.phaseLanes / 2))};
}

/// Explains why a wide load did not pair, although some of its lanes share elements.
Reason unpairedReason(const ExplainedRequest& explained) {
  const int one = lowestLane(mismatchedLanes(explained.request, 1));
  const int two = lowestLane(mismatchedLanes(explained.request, 2));
  return {fmt::format("Lanes share elements, yet the load takes {}. It pairs only if all lanes match lane ^ 1 or all "
                      "match lane ^ 2, but lane {} differs from lane {}, and lane {} from lane {}.",
                      phasesPhrase(explained.schedule.rules.phaseLanes), one, one ^ 1, two, two ^ 2),
          laneBit(one) | laneBit(one ^ 1) | laneBit(two) | laneBit(two ^ 2)};
}

std::string matrixSentence(const ExplainedRequest& explained) {
  const int matrices = matricesOf(explained.request.op);
  return fmt::format("{} takes {} of eight 16-byte rows. No bank is asked for two words within a matrix.",
                     nameOf(explained.request.op),
                     matrices == 1 ? "one phase for its matrix"
                                   : fmt::format("one phase for each of its {} matrices", spelled(matrices)));
}

Reason bankEachReason(const ExplainedRequest& explained) {
  const LaneMask lanes = explained.request.active;
  const int banks = explained.schedule.rules.banksPerLane;
  if (laneCount(lanes) == 1) {
    const int bank = explained.arch.bankOf(explained.request.address[lowestLane(lanes)]);
    return {
        fmt::format("Only lane {} is active, and it has {} to itself.", lowestLane(lanes), banksPhrase(bank, banks)),
        lanes, bank};
  }
  const std::string each = fmt::format("Each of the {} {}lanes has {} to itself.", laneCount(lanes),
                                       lanes == allLanes ? "" : "active ", banks == 1 ? "a bank" : "its banks");
  const std::optional<std::string> stride = strideSentence(explained, lanes, StrideFactor::None);
  return {stride ? each + " " + *stride : each};
}

Reason onePhaseReason(const ExplainedRequest& explained) {
  const Delivery shared = widestDelivery(explained.schedule);
  if (laneCount(shared.lanes) == 1) return bankEachReason(explained);
  const bool others = shared.lanes != explained.request.active;
  return {broadcastSentence(explained, shared) + (others ? " No bank needs a second wavefront." : ""), shared.lanes,
          shared.firstBank};
}

Reason severalPhasesReason(const ExplainedRequest& explained) {
  const Request& request = explained.request;
  const std::string phases = phasesSentence(explained) + " ";
  const Delivery shared = widestDelivery(explained.schedule);
  if (laneCount(shared.lanes) == 1) {
    return {phases + strideSentence(explained, request.active, StrideFactor::None)
                         .value_or("Within its phase, no lane meets another in a bank.")};
  }
  const bool wouldPair = mismatchedLanes(request, 1) == 0 || mismatchedLanes(request, 2) == 0;
  if (explained.arch.generation == Generation::Modern && request.op == Op::Store && wouldPair) {
    return {phases + "A load of these addresses would pair, but stores never do."};
  }
  return {phases + broadcastSentence(explained, shared), shared.lanes, shared.firstBank};
}

}  // namespace

Reason freeReason(const ExplainedRequest& explained) {
  const PhaseRules& rules = explained.schedule.rules;
  if (matricesOf(explained.request.op) > 0) return {matrixSentence(explained)};
  if (rules.passes == 2) {
    return {"Within its phase, no lane meets another in a bank. Compare-and-swap makes every pass twice."};
  }
  if (laneCount(explained.request.active) == 1 && rules.parts == 1) return bankEachReason(explained);
  if (rules.paired()) return pairedReason(explained);
  if (rules.pairing == Pairing::Unpaired && someShareAnAddress(explained.request)) return unpairedReason(explained);
  return explained.schedule.phases.size() == 1 ? onePhaseReason(explained) : severalPhasesReason(explained);
}

}  // namespace bankscope::explaining
