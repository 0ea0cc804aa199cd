#pragma once

#include <string>

#include "trace/trace.h"

namespace bankscope::hazards {

/// One lane of one request.
struct Touch {
  RequestId request = 0;
  int lane = 0;
};

/// "thread 33", or in a block of several dimensions "thread (1, 1)".
std::string threadNameOf(const Trace& trace, Touch touch);

/// The element at `byte`, as the request's site would index it.
std::string elementNameOf(const Trace& trace, RequestId request, Address byte);

}  // namespace bankscope::hazards
