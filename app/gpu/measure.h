#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "explore/sweep/sweep.h"
#include "gpu/probe.h"
#include "replay/replay.h"

namespace bankscope {

/// All that one job needs to use a GPU.
struct GpuRun {
  Probe& probe;
  int device = 0;
  std::stop_token stop;
  Progress progress;
};

/// Returns one result for each request. A load's latency is relative to a conflict-free load that is timed along with
/// it. Equal requests are timed only once.
GpuResult<protocol::Timings> measureRequests(const GpuRun& run, std::span<const Request> requests);

/// Returns one measurement for each plan.
GpuResult<std::vector<Measurement>> measurePlans(const GpuRun& run, std::span<const ReplayPlan* const> plans);

}  // namespace bankscope
