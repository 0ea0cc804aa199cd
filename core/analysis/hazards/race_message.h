#pragma once

#include "analysis/hazards/clashes.h"

namespace bankscope::hazards {

/// A `race` error or a `warp-race` warning, at the access before which the barrier belongs.
Hazard hazardOf(const Trace& trace, const Clash& clash);

}  // namespace bankscope::hazards
