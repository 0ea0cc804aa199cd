#include "analysis/hazards/touch.h"

#include <fmt/format.h>

namespace bankscope::hazards {

std::string threadNameOf(const Trace& trace, Touch touch) {
  const Dim3& block = trace.launch.block;
  const std::uint32_t thread = trace.requests[touch.request].warp * warpLanes + touch.lane;
  const std::uint32_t x = thread % block.x;
  const std::uint32_t y = thread / block.x % block.y;
  if (block.z > 1) return fmt::format("thread ({}, {}, {})", x, y, thread / block.x / block.y);
  return block.y > 1 ? fmt::format("thread ({}, {})", x, y) : fmt::format("thread {}", x);
}

std::string elementNameOf(const Trace& trace, RequestId request, Address byte) {
  return elementNameAt(trace.arrays[*trace.siteOf(request).array], byte);
}

bool isEvidence(const Trace& trace, const TracedRequest& request) {
  const Site& site = trace.sites[request.site];
  return !request.assumed && !site.faulty && site.array && !trace.arrays[*site.array].implicit;
}

}  // namespace bankscope::hazards
