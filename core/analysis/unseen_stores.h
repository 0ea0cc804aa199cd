#pragma once

#include <vector>

#include "trace/trace.h"

namespace bankscope {

/// For each array, whether a store that is not among the trace's requests may have written to it.
std::vector<bool> arraysWithUnseenStores(const Trace& trace);

}  // namespace bankscope
