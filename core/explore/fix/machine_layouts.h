#pragma once

#include "explore/fix/fix.h"

namespace bankscope::fixing {

/// What a search over the requests of machine code finds for one array with conflicts.
struct MachineLayout {
  /// The best layout, or why there is none.
  Advice advice;
  /// The elements by which a pad of its rows helps, if any does.
  std::vector<int> pads;
};

std::vector<MachineLayout> layoutsInMachineCode(const Analysis& exact, const std::stop_token& stop);

}  // namespace bankscope::fixing
