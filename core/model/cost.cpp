#include "model/cost.h"

#include <algorithm>
#include <array>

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

/// The words that one phase has asked for so far, by open addressing.
class WordSet {
 public:
  bool insert(Address word) {
    for (std::uint32_t slot = word * 0x9E3779B1U >> 24;; slot = (slot + 1) % entryAt_.size()) {
      if (entryAt_[slot] == 0) {
        words_[++size_] = word;
        entryAt_[slot] = size_;
        return true;
      }
      if (words_[entryAt_[slot]] == word) return false;
    }
  }

 private:
  std::array<std::uint8_t, 256> entryAt_{};
  std::array<Address, warpLanes + 1> words_{};
  std::uint8_t size_ = 0;
};

/// An aligned wide access conflicts in all of its banks or in none, so its first word stands for it.
int modernWays(const Request& request, LaneMask lanes, bool broadcasts) {
  std::array<std::uint8_t, 32> asked{};
  WordSet seen;
  for (int lane : LanesOf(lanes)) {
    const Address word = request.address[lane] / 4;
    if (!broadcasts || seen.insert(word)) ++asked[word % asked.size()];
  }
  std::uint8_t most = 0;
  for (const std::uint8_t words : asked) most = std::max(most, words);
  return most;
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
  if (arch.generation != Generation::Modern) return costOf(scheduleOf(request, arch));
  const PhaseRules rules = phaseRulesFor(request, arch);
  CostSum sum;
  for (int phase = 0; phase < rules.phases; ++phase) {
    sum.addPhase(modernWays(request, request.active & rules.lanesOfPhase(phase), rules.sharing == Sharing::Broadcast));
  }
  return sum.total(rules);
}

}  // namespace bankscope
