#pragma once

#include <variant>

#include "explore/fix/fix.h"
#include "gpu/measure.h"

namespace bankscope {

/// Either the script lacks something, or the GPU could not do it.
using TimingFailure = std::variant<Diagnostic, GpuFault>;

/// Builds a script that is to be timed. One for a GPU that nvcc no longer knows is built for the default one, and
/// `compiler` is changed to do so.
Analysis compileForTiming(const SourceFile& script, Analyzer& compiler, const std::stop_token& stop = {});

/// Runs the kernel over its whole grid, and beside it each of its fixes. `exact` must have come from `compiler`, which
/// builds it again if the GPU is another.
tl::expected<GridTimes, TimingFailure> timeKernel(const GpuRun& run, const Analysis& exact, const Analyzer& compiler,
                                                  std::span<const Fix> fixes = {});

}  // namespace bankscope
