#pragma once

#include "server.h"

namespace bankscope::probe {

/// Runs each kernel on fresh buffers for its output, and then times all in turn, round after round. The result has no
/// device yet.
GridSamples sampleGrid(const GridJob& job, Bench& bench);

}  // namespace bankscope::probe
