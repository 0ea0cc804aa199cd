#pragma once

#include <vector>

#include "analysis/hazards/lane_access.h"

namespace bankscope::hazards {

/// A note for each site that reads what nothing has written, in an array that the script does store to.
std::vector<Hazard> findUnwrittenReads(const Trace& trace);

}  // namespace bankscope::hazards
