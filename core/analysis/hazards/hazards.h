#pragma once

#include <stop_token>
#include <vector>

#include "trace/trace.h"

namespace bankscope::hazards {

/// Finds races, reliance on lockstep, and reads of memory that nothing wrote. Each access in the source gets at most
/// one diagnostic.
std::vector<Diagnostic> findHazards(const Trace& trace, const std::stop_token& stop);

}  // namespace bankscope::hazards
