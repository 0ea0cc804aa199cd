#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "trace/trace.h"

namespace bankscope::hazards {

/// From the first byte that something touches to just past its last.
struct Footprint {
  Address begin = std::numeric_limits<Address>::max();
  Address end = 0;

  void include(const Footprint& other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  bool meets(const Footprint& other) const { return begin < other.end && other.begin < end; }
};

inline Footprint footprintOf(const Request& request) {
  Footprint footprint;
  for (const int lane : LanesOf(servedLanes(request))) {
    footprint.include({request.address[lane], request.address[lane] + request.bytes});
  }
  return footprint;
}

/// Just past the last byte of any array. Whatever lies beyond is out of bounds, and has its own error.
inline Address endOfArrays(const Trace& trace) {
  constexpr std::uint64_t beyondAnyGpu = 1 << 20;
  std::uint64_t end = 0;
  for (const SharedArray& array : trace.arrays) end = std::max(end, std::uint64_t{array.base} + array.bytes);
  return static_cast<Address>(std::min(end, beyondAnyGpu));
}

}  // namespace bankscope::hazards
