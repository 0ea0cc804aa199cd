#pragma once

#include <optional>

#include "trace/trace.h"

namespace bankscope {

/// How many blocks fit on a multiprocessor. Registers are not modelled.
struct Occupancy {
  int blocks = 0;
  /// None for a block without shared memory.
  std::optional<int> bySharedMemory;
  int byThreads = 0;
};

/// On `launch.arch`. No block fits if it cannot be launched there.
Occupancy occupancyOf(const Launch& launch);

}  // namespace bankscope
