#pragma once

#include <vector>

#include "trace/trace.h"

namespace bankscope::hazards {

/// A note for each site that reads what nothing has written, in an array that the script does store to.
std::vector<Diagnostic> findUnwrittenReads(const Trace& trace);

}  // namespace bankscope::hazards
