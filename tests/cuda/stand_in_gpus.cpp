#include "stand_in_gpus.h"

#include "model/cost.h"

namespace bankscope::test {
namespace {

class StandInBench : public probe::Bench {
 public:
  explicit StandInBench(StandInGpus& gpus) : gpus_(gpus), digests_(gpus.job.buffers.size()) {}

  void restore(std::size_t /*kernel*/, std::size_t buffer) override {
    digests_[buffer] = buffer;
    ++gpus_.restored[buffer];
  }

  double launch(std::size_t kernel, int /*untimed*/, int timed) override {
    using enum StandInGpus::Kernels;
    using Code = protocol::Failure::Code;
    if (gpus_.kernels == Fault) throw probe::GpuError(Code::KernelFault, "an illegal memory access was encountered");
    if (gpus_.kernels == NeverEnd) throw probe::GpuError(Code::KernelTimeout, "the kernel did not end within 5 s");
    ++launches_;
    if (!digests_.empty())
      digests_.back() = 1000 + (gpus_.kernels == Differ ? kernel : 0) + (gpus_.kernels == Vary ? launches_ : 0);
    return timed * (kernel == 0 ? 300.0 : 200.0);
  }

  Digests digests(std::size_t /*kernel*/) override { return digests_; }
  double megahertz() override { return 1000; }

 private:
  StandInGpus& gpus_;
  Digests digests_;
  std::uint64_t launches_ = 0;
};

}  // namespace

std::unique_ptr<probe::Bench> StandInGpus::load(const Device& /*device*/, const GridJob& wanted,
                                                const probe::Parts& sent) {
  job = wanted;
  parts = sent;
  return std::make_unique<StandInBench>(*this);
}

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
