#pragma once

#include "analysis/report.h"

namespace bankscope {

/// How many such blocks fit on one multiprocessor of `launch.arch`; none if the block cannot be launched there.
Occupancy occupancyOf(const Launch& launch);

}  // namespace bankscope
