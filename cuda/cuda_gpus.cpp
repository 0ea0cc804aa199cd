#include "cuda_gpus.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "cuda_bench.h"
#include "cuda_calls.h"

namespace bankscope::probe {
namespace {

using Code = protocol::Failure::Code;

constexpr int blockThreads = kernels::warps * kernels::lanes;

std::string cudaVersionName(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

std::vector<Device> findDevices() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "asking for the driver's version");
  if (driver == 0) throw GpuError(Code::NoDriver, "no NVIDIA driver is installed");

  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw GpuError(Code::OldDriver, fmt::format("the NVIDIA driver runs CUDA {}, and the probe was built with CUDA {}",
                                                cudaVersionName(driver), cudaVersionName(CUDART_VERSION)));
  }
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0)) {
    throw GpuError(Code::NoGpu, "the NVIDIA driver finds no GPU");
  }
  check(status, "counting GPUs");

  std::vector<Device> devices;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "describing a GPU");
    devices.push_back(
        {.index = index,
         .name = properties.name,
         .capability = {properties.major, properties.minor},
         .sharedBytes = static_cast<int>(std::max(properties.sharedMemPerBlockOptin, properties.sharedMemPerBlock)),
         .driver = cudaVersionName(driver),
         .multiprocessors = properties.multiProcessorCount});
  }
  return devices;
}

/// Device buffers that are kept between questions, since allocating them takes longer than measuring.
struct Workspace {
  int device = 0;
  DeviceArray<kernels::Job> jobs = allocate<kernels::Job>(protocol::mostRequests);
  DeviceArray<kernels::Clocks> clocks = allocate<kernels::Clocks>(protocol::mostRequests);
  std::size_t sourceBytes = kernels::fewestSourceBytes;
  DeviceArray<char> source = allocate<char>(sourceBytes);

  void makeRoomFor(const kernels::Job& job) {
    const std::size_t needed = std::size_t{std::ranges::max(job.source)} + widestAccess;
    if (needed <= sourceBytes) return;
    source = allocate<char>(needed);
    sourceBytes = needed;
  }
};

kernels::Job jobFor(const Request& request) {
  // The whole warp executes ldmatrix and stmatrix, whichever lanes give addresses.
  kernels::Job job{.active = matricesOf(request.op) > 0 ? allLanes : request.active};
  for (int lane : LanesOf(servedLanes(request))) job.address[lane] = request.address[lane];
  if (request.source) {
    job.reading = request.source->lanes;
    std::ranges::copy(request.source->offset, job.source);
  }
  return job;
}

Repeats slopesOf(std::span<const kernels::Runs> runs, int warps) {
  const double requests = (kernels::longRounds - kernels::shortRounds) * kernels::unrolled * warps;
  Repeats slopes{};
  std::ranges::transform(runs, slopes.begin(), [&](const kernels::Runs& run) {
    return static_cast<double>(run.longRun - run.shortRun) / requests;
  });
  return slopes;
}

Samples samplesOf(const kernels::Clocks& clocks, Op op) {
  Samples samples{.cycles = slopesOf(clocks.issue, kernels::warps)};
  if (groupOf(op) == OpGroup::Load) samples.latency = slopesOf(clocks.chain, 1);
  return samples;
}

/// Each block takes all the shared memory it can, which on most GPUs gives it a multiprocessor to itself. On GPUs where
/// two blocks would still fit, blocks are launched one at a time. So are those that would compete for the L2 cache.
void launch(const void* kernel, kernels::Batch batch, int jobs, int sharedBytes, bool usesL2) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sharedBytes), "loading a kernel");
  int residentBlocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&residentBlocks, kernel, blockThreads, sharedBytes),
        "loading a kernel");
  const int blocks = residentBlocks > 1 || usesL2 ? 1 : jobs;
  for (int done = 0; done < jobs; done += blocks) {
    void* arguments = &batch;
    check(cudaLaunchKernel(kernel, dim3(blocks), dim3(blockThreads), &arguments, sharedBytes, nullptr),
          "launching a kernel");
    batch.jobs += blocks;
    batch.clocks += blocks;
  }
}

class CudaGpus : public Gpus {
 public:
  const std::vector<Device>& devices() override {
    if (devices_.empty()) devices_ = findDevices();
    return devices_;
  }

  Capability compiledFor(const Device& device) override {
    use(device);
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernels::kernelFor("load", 4)), "loading a kernel");
    return {attributes.ptxVersion / 10, attributes.ptxVersion % 10};
  }

  std::vector<Samples> sample(const Device& device, std::span<const Request> requests) override {
    use(device);
    const auto kindOf = [&](std::size_t i) {
      return std::tuple(requests[i].op, requests[i].bytes, requests[i].source != nullptr);
    };
    std::vector<std::size_t> order(requests.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, kindOf);

    std::vector<kernels::Job> jobs(order.size());
    std::ranges::transform(order, jobs.begin(), [&](std::size_t i) { return jobFor(requests[i]); });
    for (const kernels::Job& job : jobs) workspace_->makeRoomFor(job);
    check(cudaMemcpy(workspace_->jobs.get(), jobs.data(), std::span(jobs).size_bytes(), cudaMemcpyHostToDevice),
          "sending addresses");

    for (auto first = order.begin(); first != order.end();) {
      const auto [op, bytes, bypasses] = kindOf(*first);
      const auto last = std::ranges::upper_bound(order, kindOf(*first), {}, kindOf);
      const auto offset = first - order.begin();
      launch(bypasses ? kernels::kernelForBypassingCopy() : kernels::kernelFor(nameOf(op), bytes),
             {workspace_->jobs.get() + offset, workspace_->clocks.get() + offset, workspace_->source.get(), 0},
             static_cast<int>(last - first), device.sharedBytes, bypasses);
      first = last;
    }

    std::vector<kernels::Clocks> clocks(order.size());
    check(cudaMemcpy(clocks.data(), workspace_->clocks.get(), std::span(clocks).size_bytes(), cudaMemcpyDeviceToHost),
          "running a kernel");
    std::vector<Samples> samples(order.size());
    for (std::size_t k = 0; k < order.size(); ++k) samples[order[k]] = samplesOf(clocks[k], requests[order[k]].op);
    return samples;
  }

  std::unique_ptr<Bench> load(const Device& device, const GridJob& job, const Parts& parts) override {
    use(device);
    return cudaBench(job, parts);
  }

 private:
  void use(const Device& device) {
    if (workspace_ && workspace_->device == device.index) return;
    workspace_.reset();
    check(cudaSetDevice(device.index), "opening the GPU");
    workspace_ = Workspace{.device = device.index};
  }

  std::vector<Device> devices_;
  std::optional<Workspace> workspace_;
};

}  // namespace

std::unique_ptr<Gpus> cudaGpus() { return std::make_unique<CudaGpus>(); }

}  // namespace bankscope::probe
