#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "trace/trace.h"

namespace bankscope::estimate {

/// What the two halves of nvcc know of where an array lies.
struct ArrayPlacement {
  std::uint32_t allocation = 0;
  /// NVVM knows only the declaration.
  int declaredAlignment = 1;
  /// ptxas lays the arrays out, one after the other, and so knows more.
  int packedAlignment = 1;
  /// From its address in the trace to the one that ptxas gives it. None for the dynamic allocation.
  std::optional<std::int64_t> packedShift;
  /// Its 2-byte accesses are taken for half or bfloat16, which inline PTX converts. NVVM merges nothing across that.
  bool halfPrecision = false;
  /// Stores that are not in the trace may have changed it.
  bool changesUnseen = false;
};

/// One for each of the trace's arrays.
std::vector<ArrayPlacement> placementsOf(const Trace& trace);

}  // namespace bankscope::estimate
