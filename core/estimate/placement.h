#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "trace/trace.h"

namespace bankscope::estimate {

/// What NVVM and ptxas, the two stages of nvcc, each know about where an array lies.
struct ArrayPlacement {
  std::uint32_t allocation = 0;
  /// NVVM knows only the declaration.
  int declaredAlignment = 1;
  /// ptxas lays the arrays out, one after the other, and so knows more.
  int packedAlignment = 1;
  /// Add this to an address in the trace to get the address that ptxas assigns. The dynamic allocation has none.
  std::optional<std::int64_t> packedShift;
  /// Its 2-byte elements are assumed to be half or bfloat16. Those are converted by inline PTX, and NVVM merges nothing
  /// across that.
  bool halfPrecision = false;
  /// Stores that are not in the trace may have changed it.
  bool changesUnseen = false;
};

/// Returns one for each of the trace's arrays.
std::vector<ArrayPlacement> placementsOf(const Trace& trace);

}  // namespace bankscope::estimate
