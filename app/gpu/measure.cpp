#include "gpu/measure.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

namespace bankscope {
namespace {

/// A batch is small enough for a slow GPU to answer promptly, and large enough that a remote one needs few round trips.
constexpr std::size_t batchRequests = 1024;

class DistinctRequests {
 public:
  std::size_t add(const Request& request) {
    const auto [entry, isNew] = indexOf_.try_emplace(request, list_.size());
    if (isNew) list_.push_back(request);
    return entry->second;
  }

  std::span<const Request> list() const { return list_; }

 private:
  std::vector<Request> list_;
  std::unordered_map<Request, std::size_t, RequestHash> indexOf_;
};

/// Asks the probe at least once even if there are no requests, so that the result names the device.
GpuResult<protocol::Timings> timeInBatches(const GpuRun& run, std::span<const Request> requests) {
  protocol::Timings all;
  do {
    const auto rest = requests.subspan(all.timings.size());
    const auto batch = rest.first(std::min(rest.size(), batchRequests));
    auto answer = run.probe.time({run.device, {batch.begin(), batch.end()}}, run.stop);
    if (!answer) return answer;
    all.device = std::move(answer->device);
    std::ranges::move(answer->timings, std::back_inserter(all.timings));
    if (run.progress) run.progress(std::ssize(all.timings), std::ssize(requests));
  } while (all.timings.size() < requests.size());
  return all;
}

/// Subtracts the baseline's latency from the result's. If the baseline has none, the result is left without one.
TimingResult calibrated(TimingResult result, const TimingResult& baseline) {
  if (!result || !result->latency) return result;
  if (baseline && baseline->latency) {
    *result->latency -= *baseline->latency;
    result->busy = result->busy || baseline->busy;
  } else {
    result->latency.reset();
  }
  return result;
}

}  // namespace

GpuResult<protocol::Timings> measureRequests(const GpuRun& run, std::span<const Request> requests) {
  struct Indices {
    std::size_t own;
    std::size_t baseline;
  };
  DistinctRequests distinct;
  std::vector<Indices> indices(requests.size());
  std::ranges::transform(requests, indices.begin(), [&](const Request& request) {
    const std::size_t own = distinct.add(request);
    return Indices{own, groupOf(request.op) == OpGroup::Load ? distinct.add(conflictFreeTwin(request)) : own};
  });

  return timeInBatches(run, distinct.list()).map([&](const protocol::Timings& timed) {
    protocol::Timings result{.device = timed.device};
    for (const auto [own, baseline] : indices) {
      result.timings.push_back(calibrated(timed.timings[own], timed.timings[baseline]));
    }
    return result;
  });
}

GpuResult<std::vector<Measurement>> measurePlans(const GpuRun& run, std::span<const ReplayPlan* const> plans) {
  std::vector<Request> requests;
  for (const ReplayPlan* plan : plans) requests.insert(requests.end(), plan->requests.begin(), plan->requests.end());

  return measureRequests(run, requests).map([&](const protocol::Timings& all) {
    std::vector<Measurement> measurements;
    auto next = all.timings.begin();
    for (const ReplayPlan* plan : plans) {
      const auto first = std::exchange(next, next + std::ssize(plan->requests));
      measurements.push_back({{all.device}, plan->fingerprint, {first, next}});
    }
    return measurements;
  });
}

}  // namespace bankscope
