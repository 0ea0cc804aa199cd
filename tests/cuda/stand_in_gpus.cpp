#include "stand_in_gpus.h"

#include "model/cost.h"

namespace bankscope::test {

const std::vector<Device>& StandInGpus::devices() {
  if (list.empty()) throw probe::GpuError(protocol::Failure::Code::NoGpu, "the NVIDIA driver finds no GPU");
  return list;
}

Capability StandInGpus::compiledFor(const Device& device) { return std::min(device.capability, newestCode); }

std::vector<probe::Samples> StandInGpus::sample(const Device& /*device*/, std::span<const Request> requests) {
  const double interruption = busyCalls-- > 0 ? 50 : 0;
  std::vector<probe::Samples> all;
  for (Request request : requests) {
    launched.push_back(request);
    const bool load = groupOf(request.op) == OpGroup::Load;
    if (neverPairs && request.op == Op::Load) request.op = Op::Store;
    const Cost cost = costOf(request, defaultArch());
    // A hundredth over, so that no test can take a prediction for a measurement.
    const double cycles = cost.cycles + 0.01;
    probe::Samples& samples = all.emplace_back();
    samples.cycles = {cycles + 0.01, cycles, cycles - 0.01, cycles + interruption, cycles};
    if (load) samples.latency.emplace().fill(25 + request.bytes + 2 * cost.wavefronts);
  }
  return all;
}

}  // namespace bankscope::test
