#pragma once

#include <stop_token>
#include <vector>

#include "trace/trace.h"

namespace bankscope::hazards {

/// Races, reliance on lockstep, and reads of what nothing wrote: at most one for each access in the source.
std::vector<Diagnostic> findHazards(const Trace& trace, const std::stop_token& stop);

}  // namespace bankscope::hazards
