#pragma once

#include "server.h"

namespace bankscope::probe {

/// Loads a job on the current GPU.
std::unique_ptr<Bench> cudaBench(const GridJob& job, const Parts& parts);

}  // namespace bankscope::probe
