#include "analysis/hazards/lane_access.h"

#include <algorithm>

#include <fmt/format.h>

namespace bankscope::hazards {

Address endOfMemory(const Trace& trace) {
  constexpr std::uint64_t beyondAnyGpu = 1 << 20;
  std::uint64_t end = 0;
  for (const SharedArray& array : trace.arrays) end = std::max(end, std::uint64_t{array.base} + array.bytes);
  if (std::ranges::any_of(trace.sites, [](const Site& site) { return !site.array; })) {
    for (const TracedRequest& request : trace.requests) {
      if (trace.sites[request.site].array) continue;
      const Request& pattern = trace.patterns[request.pattern];
      end = std::max(end, std::uint64_t{std::ranges::max(pattern.address)} + pattern.bytes);
    }
  }
  return static_cast<Address>(std::min(end, beyondAnyGpu));
}

std::string threadNameOf(const Trace& trace, LaneAccess access) {
  return threadName(trace.launch.block, trace.requests[access.request].warp * warpLanes + access.lane);
}

std::string elementNameOf(const Trace& trace, RequestId request, Address byte) {
  const std::optional<ArrayId> array = trace.siteOf(request).array;
  return array ? elementNameAt(trace.arrays[*array], byte) : fmt::format("byte {}", byte);
}

}  // namespace bankscope::hazards
