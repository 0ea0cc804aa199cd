#pragma once

#include <tl/expected.hpp>

#include "pipeline/analysis.h"
#include "timing/job.h"

// How a kernel is run over its whole grid. docs/timing.md states the rules for its grid, arguments and buffers.

namespace bankscope {

struct PlannedBuffer {
  enum class Contents : std::uint8_t { Data, Random, Zeros, Initial };

  std::string name;
  /// The bytes that the kernel is expected to use, without the margins.
  std::uint64_t bytes = 0;
  Contents contents = Contents::Random;
};

/// What is said of a run beside its times.
struct GridLaunch {
  std::string kernel;
  Dim3 grid;
  Dim3 block;
  std::vector<PlannedBuffer> buffers;
  /// The cycles for which the shared memory of an average multiprocessor is busy. There are none if some access was not
  /// analysed.
  std::optional<double> sharedCycles;
  /// What was taken for granted, in whole sentences.
  std::vector<std::string> notes;
};

struct GridPlan {
  GridLaunch launch;
  GridJob job;
  /// The cubins and the buffers' contents, which the job refers to by number.
  std::vector<std::shared_ptr<const std::string>> parts;
};

/// Says why an analysis has no kernel that a GPU could run. It needs no GPU to tell.
std::optional<Diagnostic> whyNotRunnable(const Analysis& exact);

/// `exact` must be runnable, and its machine code for this device. The error asks for a setting.
tl::expected<GridPlan, Diagnostic> planGrid(const Analysis& exact, const Device& device, const std::stop_token& stop);

/// Adds another version of the plan's kernel, to run with the same grid, arguments and buffers.
void addVersion(GridPlan& plan, const Analysis& original, const Analysis& version);

}  // namespace bankscope
