#include "analysis/hazards/touch.h"

namespace bankscope::hazards {

std::string threadNameOf(const Trace& trace, Touch touch) {
  return threadName(trace.launch.block, trace.requests[touch.request].warp * warpLanes + touch.lane);
}

std::string elementNameOf(const Trace& trace, RequestId request, Address byte) {
  return elementNameAt(trace.arrays[*trace.siteOf(request).array], byte);
}

}  // namespace bankscope::hazards
