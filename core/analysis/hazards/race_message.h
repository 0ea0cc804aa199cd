#pragma once

#include "analysis/hazards/races.h"

namespace bankscope::hazards {

/// A `race` error or a `warp-race` warning, at the access before which the barrier belongs.
Hazard hazardOf(const Trace& trace, const Race& race);

}  // namespace bankscope::hazards
