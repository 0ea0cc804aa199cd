#pragma once

#include <functional>
#include <span>

#include "trace/trace.h"

namespace bankscope {

/// Lines the warps' requests up by the program. It calls `take` for each access in turn, with a request from each warp
/// that runs it there. Every warp keeps its own order, and no group crosses a barrier.
void forEachInProgramOrder(const Trace& trace, const std::function<void(std::span<const RequestId>)>& take);

/// Returns the requests of one interval. They are neighbours in the trace.
std::span<const TracedRequest> requestsInInterval(const Trace& trace, std::uint32_t interval);

}  // namespace bankscope
