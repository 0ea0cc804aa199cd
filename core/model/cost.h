#pragma once

#include "model/schedule.h"

namespace bankscope {

struct Cost {
  int wavefronts = 0;
  /// Wavefronts beyond the first of their phase, counted before compare-and-swap doubles them.
  int conflicts = 0;
  /// The most wavefronts that any one phase takes, counted likewise.
  int ways = 0;
  /// Issue cycles, when enough warps keep the unit busy.
  int cycles = 0;
  /// What the same phases would take without any conflict.
  int freeWavefronts = 0;
  int freeCycles = 0;

  /// The cycles that a dependent load takes beyond a conflict-free one with the same phases.
  int extraLatency() const { return 2 * conflicts; }

  /// The order in which the worst of several requests is chosen.
  bool isWorseThan(const Cost& other) const {
    return conflicts != other.conflicts ? conflicts > other.conflicts : wavefronts > other.wavefronts;
  }

  bool operator==(const Cost&) const = default;
};

Cost costOf(const Schedule& schedule);

/// The same as the cost of the request's schedule, without building it.
Cost costOf(const Request& request, const Arch& arch);

}  // namespace bankscope
