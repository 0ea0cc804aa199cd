#pragma once

#include "model/schedule.h"

namespace bankscope {

struct Cost {
  int wavefronts = 0;
  /// Wavefronts beyond the first of their phase, counted before compare-and-swap doubles them.
  int conflicts = 0;
  /// The most wavefronts that any one phase takes, also counted before compare-and-swap doubles them.
  int ways = 0;
  /// The cycles that it takes to issue, when enough warps keep the shared-memory unit busy.
  int cycles = 0;
  /// What the same phases would take without any conflict.
  int freeWavefronts = 0;
  int freeCycles = 0;
  /// For a copy that bypasses the cache: the sectors that it fetches, and how many different ones those are.
  int sectors = 0;
  int distinctSectors = 0;

  /// The cycles that a dependent load takes beyond a conflict-free one with the same phases.
  int extraLatency() const { return 2 * conflicts; }

  /// The worst of several requests has the most conflicts or, in a tie, the most wavefronts.
  bool isWorseThan(const Cost& other) const {
    return conflicts != other.conflicts ? conflicts > other.conflicts : wavefronts > other.wavefronts;
  }

  bool operator==(const Cost&) const = default;
};

/// The schedule must not be that of a copy that bypasses the cache.
Cost costOf(const Schedule& schedule);

/// For 5.0 and later this is quicker than building the schedule.
Cost costOf(const Request& request, const Arch& arch);

}  // namespace bankscope
