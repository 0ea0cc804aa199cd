#pragma once

#include <algorithm>
#include <cstdint>

#include "trace/trace.h"

// What the searches for hazards may go by.

namespace bankscope::hazards {

/// Whether a request's addresses are certain enough to prove a bug. A bare index expression has no data to get wrong.
inline bool isCertain(const Trace& trace, const TracedRequest& request) {
  const Site& site = trace.sites[request.site];
  return !request.assumed && !site.faulty && site.array && !trace.arrays[*site.array].implicit;
}

/// Just past the last byte of any array. Whatever lies beyond is out of bounds, and has its own error.
inline Address endOfArrays(const Trace& trace) {
  constexpr std::uint64_t beyondAnyGpu = 1 << 20;
  std::uint64_t end = 0;
  for (const SharedArray& array : trace.arrays) end = std::max(end, std::uint64_t{array.base} + array.bytes);
  return static_cast<Address>(std::min(end, beyondAnyGpu));
}

}  // namespace bankscope::hazards
