#pragma once

#include <span>
#include <stop_token>
#include <vector>

#include "explore/sweep/sweep.h"
#include "gpu/probe.h"
#include "replay/replay.h"

namespace bankscope {

/// One job's hold on a GPU.
struct GpuRun {
  Probe& probe;
  int device = 0;
  std::stop_token stop;
  Progress progress;
};

/// One reading for each request, with latencies beyond a conflict-free load that is timed with them. Equal requests
/// are timed once.
GpuResult<protocol::Timings> measureRequests(const GpuRun& run, std::span<const Request> requests);

/// One measurement for each plan.
GpuResult<std::vector<Measurement>> measurePlans(const GpuRun& run, std::span<const ReplayPlan* const> plans);

}  // namespace bankscope
