#include "gpu/measure.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <utility>

namespace bankscope {
namespace {

/// Few enough for a small GPU to answer at once, and enough that a distant one is seldom asked.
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

/// Asks at least once, so that it names the device.
GpuResult<protocol::Readings> timeInBatches(const GpuRun& run, std::span<const Request> requests) {
  protocol::Readings all;
  do {
    const auto rest = requests.subspan(all.readings.size());
    const auto batch = rest.first(std::min(rest.size(), batchRequests));
    auto answer = run.probe.time({run.device, {batch.begin(), batch.end()}}, run.stop);
    if (!answer) return answer;
    all.device = std::move(answer->device);
    std::ranges::move(answer->readings, std::back_inserter(all.readings));
    if (run.progress) run.progress(std::ssize(all.readings), std::ssize(requests));
  } while (all.readings.size() < requests.size());
  return all;
}

/// With the latency beyond the baseline's, or with none if that was not timed.
Reading calibrated(Reading reading, const Reading& baseline) {
  if (!reading || !reading->latency) return reading;
  if (baseline && baseline->latency) {
    *reading->latency -= *baseline->latency;
    reading->busy = reading->busy || baseline->busy;
  } else {
    reading->latency.reset();
  }
  return reading;
}

}  // namespace

GpuResult<protocol::Readings> measureRequests(const GpuRun& run, std::span<const Request> requests) {
  struct Places {
    std::size_t own;
    std::size_t baseline;
  };
  DistinctRequests distinct;
  std::vector<Places> places(requests.size());
  std::ranges::transform(requests, places.begin(), [&](const Request& request) {
    const std::size_t own = distinct.add(request);
    return Places{own, groupOf(request.op) == OpGroup::Load ? distinct.add(conflictFreeTwin(request)) : own};
  });

  return timeInBatches(run, distinct.list()).map([&](const protocol::Readings& timed) {
    protocol::Readings result{.device = timed.device};
    for (const auto [own, baseline] : places) {
      result.readings.push_back(calibrated(timed.readings[own], timed.readings[baseline]));
    }
    return result;
  });
}

GpuResult<std::vector<Measurement>> measurePlans(const GpuRun& run, std::span<const ReplayPlan* const> plans) {
  std::vector<Request> requests;
  for (const ReplayPlan* plan : plans) requests.insert(requests.end(), plan->requests.begin(), plan->requests.end());

  return measureRequests(run, requests).map([&](const protocol::Readings& all) {
    std::vector<Measurement> measurements;
    auto next = all.readings.begin();
    for (const ReplayPlan* plan : plans) {
      const auto first = std::exchange(next, next + std::ssize(plan->requests));
      measurements.push_back({{all.device}, plan->fingerprint, {first, next}});
    }
    return measurements;
  });
}

}  // namespace bankscope
