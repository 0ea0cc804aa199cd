#include "model/cost.h"

#include <algorithm>
#include <array>

#include "model/copy.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

class CostSum {
 public:
  void addPhase(int ways) {
    wavefronts_ += ways;
    busyPhases_ += ways > 0 ? 1 : 0;
    ways_ = std::max(ways_, ways);
  }

  Cost total(const PhaseRules& rules) const {
    // An empty phase still takes its turn, but a request with no lane at all is never issued.
    const int turns = busyPhases_ > 0 ? rules.phases * rules.parts : 0;
    const int cyclesPerPass = rules.passes * rules.cyclesPerWavefront;
    return {.wavefronts = wavefronts_ * rules.passes,
            .conflicts = wavefronts_ - busyPhases_,
            .ways = ways_,
            .cycles = std::max(wavefronts_, turns) * cyclesPerPass,
            .freeWavefronts = busyPhases_ * rules.passes,
            .freeCycles = turns * cyclesPerPass};
  }

 private:
  int wavefronts_ = 0;
  int busyPhases_ = 0;
  int ways_ = 0;
};

bool lowerLaneSharesWord(const Request& request, LaneMask lanes, int lane) {
  bool shares = false;
  for (int other : LanesOf(lanes & laneRun(0, lane))) shares |= request.address[other] / 4 == request.address[lane] / 4;
  return shares;
}

/// Most phases of a real kernel have no conflict, which is quicker to see than to count.
bool isFree(const Request& request, LaneMask lanes, bool broadcasts) {
  std::array<Address, 32> wordInBank;
  std::uint32_t banks = 0;
  for (const int lane : LanesOf(lanes)) {
    const Address word = request.address[lane] / 4;
    const Address bank = word % wordInBank.size();
    if ((banks >> bank & 1) != 0 && (!broadcasts || wordInBank[bank] != word)) return false;
    banks |= 1U << bank;
    wordInBank[bank] = word;
  }
  return true;
}

/// Returns the most words that these lanes want from any one bank. An aligned wide access conflicts in all of its banks
/// or in none, so only its first word is counted.
int modernWays(const Request& request, LaneMask lanes, bool broadcasts) {
  if (isFree(request, lanes, broadcasts)) return lanes != 0 ? 1 : 0;
  // Lanes that share a word must count once. So each lane writes its number into a table slot for its word, and only
  // the last writer counts. Only slots that were just written are read, so the table needs no clearing. Unless two
  // words collide in a slot, no branch depends on an address.
  std::array<std::uint8_t, 8192> signer;
  const auto slotOf = [&](int lane) { return request.address[lane] / 4 % signer.size(); };
  for (int lane : LanesOf(lanes)) signer[slotOf(lane)] = lane;
  std::array<std::uint8_t, 32> asked{};
  for (int lane : LanesOf(lanes)) {
    const Address word = request.address[lane] / 4;
    const int last = signer[slotOf(lane)];
    bool counts = last == lane;
    if (request.address[last] / 4 != word) counts = !lowerLaneSharesWord(request, lanes, lane);
    asked[word % asked.size()] += broadcasts ? counts : 1;
  }
  std::uint8_t most = 0;
  for (const std::uint8_t words : asked) most = std::max(most, words);
  return most;
}

/// No rule is known for the cycles, so those of a plain store stay, as a lower bound.
Cost withCopyRule(Cost cost, const Request& copy) {
  cost.wavefronts = static_cast<int>(wavefrontsOfCopy(copy).size());
  cost.freeWavefronts = std::min(fewestWavefrontsOf(copy), cost.wavefronts);
  cost.conflicts = cost.wavefronts - cost.freeWavefronts;
  cost.ways = cost.wavefronts == 0 ? 0 : (cost.wavefronts + cost.freeWavefronts - 1) / cost.freeWavefronts;
  cost.sectors = static_cast<int>(piecesOf(copy).size());
  cost.distinctSectors = static_cast<int>(sectorsOf(copy).size());
  return cost;
}

}  // namespace

Cost costOf(const Schedule& schedule) {
  CostSum sum;
  for (const Phase& phase : schedule.phases) {
    sum.addPhase(static_cast<int>(phase.wavefronts.size()) / schedule.rules.passes);
  }
  return sum.total(schedule.rules);
}

Cost costOf(const Request& request, const Arch& arch) {
  mayPauseInTightLoop();
  if (arch.generation != Generation::Modern) return costOf(scheduleOf(request, arch));
  const PhaseRules rules = phaseRulesFor(request, arch);
  CostSum sum;
  for (int phase = 0; phase < rules.phases; ++phase) {
    sum.addPhase(modernWays(request, request.active & rules.lanesOfPhase(phase), rules.sharing == Sharing::Broadcast));
  }
  return request.source ? withCopyRule(sum.total(rules), request) : sum.total(rules);
}

}  // namespace bankscope
