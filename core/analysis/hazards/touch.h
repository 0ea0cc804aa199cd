#pragma once

#include <string>

#include "trace/trace.h"

namespace bankscope::hazards {

/// One lane of one request.
struct Touch {
  RequestId request = 0;
  int lane = 0;
};

/// Two threads at one byte with nothing to order them, of which at least one writes. In the trace's order.
struct Clash {
  Touch earlier;
  Touch later;
  Address byte = 0;
};

/// "thread 33", or in a block of several dimensions "thread (1, 1)".
std::string threadNameOf(const Trace& trace, Touch touch);

/// The element at `byte`, as the request's site would index it.
std::string elementNameOf(const Trace& trace, RequestId request, Address byte);

/// Whether a request's addresses are certain enough to prove a bug. A bare index expression has no data to get wrong.
bool isEvidence(const Trace& trace, const TracedRequest& request);

}  // namespace bankscope::hazards
