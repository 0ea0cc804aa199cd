#include "cuda_bench.h"

#include <chrono>
#include <cstring>
#include <thread>

#include <cuda.h>
#include <dlfcn.h>

#include "buffer_kernels.h"
#include "cuda_calls.h"

namespace bankscope::probe {
namespace {

using Code = protocol::Failure::Code;

/// The runtime of CUDA 12.0 cannot load a cubin, so this calls the driver, which the runtime has already opened.
template <typename Function, typename... Arguments>
void callDriver(const char* name, std::string_view doing, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  static auto* const function = reinterpret_cast<Function*>(dlsym(driver, name));
  if (function == nullptr) throw GpuError(Code::OldDriver, fmt::format("the NVIDIA driver has no {}", name));
  // The runtime's codes are the driver's.
  check(static_cast<cudaError_t>(function(arguments...)), doing, Code::KernelFault);
}

struct UnloadModule {
  void operator()(CUmodule module) const try {
    if (!isKernelRunning()) callDriver<decltype(cuModuleUnload)>("cuModuleUnload", "", module);
  } catch (const GpuError&) {  // NOLINT(bugprone-empty-catch): after a fault, which has been reported, all calls fail.
  }
};

using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

Event makeEvent() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "making an event");
  return {event, cudaEventDestroy};
}

void copy(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying a buffer");
}

kernels::Numbers numbersOf(ScalarType type) {
  using enum kernels::Numbers::Kind;
  // These are in the order of `ScalarType::Kind`.
  return {std::array{Integer, Integer, Bool, Float, Bfloat}[static_cast<std::size_t>(type.kind)], type.bytes};
}

class CudaBench : public Bench {
 public:
  CudaBench(const GridJob& job, const Parts& parts) : job_(job), parts_(parts) {
    for (const KernelJob& kernel : job.kernels) kernels_.push_back(loaded(kernel));
    for (std::size_t buffer = 0; buffer < job.buffers.size(); ++buffer) buffers_.push_back(allocated(buffer));
    for (std::size_t kernel = 0; kernel < kernels_.size(); ++kernel)
      setParameters(job.kernels[kernel], kernels_[kernel]);
  }

  void restore(std::size_t kernel, std::size_t buffer) override {
    const BufferJob& wanted = job_.buffers[buffer];
    const Memory& held = buffers_[buffer];
    if (wanted.random) {
      check(kernels::fillRandomly(held.memory.get(), held.words(), numbersOf(*wanted.random), buffer),
            "filling a buffer");
    } else {
      check(cudaMemset(held.memory.get(), 0, 8 * held.words()), "clearing a buffer");
      const std::string& data = wanted.data ? parts_.at(*wanted.data) : held.initial;
      copy(held.memory.get() + wanted.origin, data.data(), std::min(data.size(), held.bytes - wanted.origin));
    }
    if (const Variable& own = kernels_[kernel].variables[buffer]; own.address != nullptr)
      copy(own.address, held.memory.get(), std::min(own.bytes, held.bytes));
  }

  double launch(std::size_t kernel, int untimed, int timed) override {
    const KernelJob& shape = job_.kernels[kernel];
    Kernel& own = kernels_[kernel];
    std::vector<void*> parameters;
    parameters.reserve(own.parameters.size());
    for (std::string& bytes : own.parameters) parameters.push_back(bytes.data());
    for (int done = -untimed; done < timed; ++done) {
      if (done == 0) check(cudaEventRecord(start_.get()), "running the kernel", Code::KernelFault);
      callDriver<decltype(cuLaunchKernel)>("cuLaunchKernel", "launching the kernel", own.function, shape.grid[0],
                                           shape.grid[1], shape.grid[2], shape.block[0], shape.block[1], shape.block[2],
                                           shape.dynamicBytes, nullptr, parameters.data(), nullptr);
    }
    check(cudaEventRecord(end_.get()), "running the kernel", Code::KernelFault);
    waitForEnd();
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()), "reading a time");
    return 1000.0 * milliseconds;
  }

  Digests digests(std::size_t kernel) override {
    Digests all(buffers_.size());
    for (std::size_t buffer = 0; buffer < all.size(); ++buffer) {
      const Memory& held = buffers_[buffer];
      if (const Variable& own = kernels_[kernel].variables[buffer]; own.address != nullptr)
        copy(held.memory.get(), own.address, std::min(own.bytes, held.bytes));
      check(kernels::digest(held.memory.get(), held.words(), result_.get()), "reading a buffer");
      copy(&all[buffer], result_.get(), sizeof all[buffer]);
    }
    return all;
  }

  double megahertz() override {
    check(kernels::countCycles(result_.get()), "reading the clock");
    std::uint64_t cycles = 0;
    copy(&cycles, result_.get(), sizeof cycles);
    return static_cast<double>(cycles) / kernels::countedMicroseconds;
  }

 private:
  struct Variable {
    void* address = nullptr;
    std::size_t bytes = 0;
  };
  struct Kernel {
    std::unique_ptr<CUmod_st, UnloadModule> module;
    CUfunction function = nullptr;
    /// One for each of the job's buffers. Only variables have an address.
    std::vector<Variable> variables;
    std::vector<std::string> parameters;
  };
  /// A variable is filled and hashed in such a copy, since kernels may not write to constant memory.
  struct Memory {
    std::size_t bytes = 0;
    DeviceArray<char> memory;
    std::string initial;

    std::size_t words() const { return bytes / 8 + 1; }
  };

  Kernel loaded(const KernelJob& job) const {
    constexpr std::string_view loading = "loading the kernel";
    Kernel kernel;
    CUmodule module = nullptr;
    callDriver<decltype(cuModuleLoadData)>("cuModuleLoadData", loading, &module, parts_.at(job.code).c_str());
    kernel.module.reset(module);
    callDriver<decltype(cuModuleGetFunction)>("cuModuleGetFunction", loading, &kernel.function, module,
                                              job.symbol.c_str());
    callDriver<decltype(cuFuncSetAttribute)>("cuFuncSetAttribute", "asking for its shared memory", kernel.function,
                                             CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                             static_cast<int>(job.dynamicBytes));
    for (const BufferJob& buffer : job_.buffers) {
      Variable& variable = kernel.variables.emplace_back();
      if (buffer.variable.empty()) continue;
      CUdeviceptr address = 0;
      callDriver<decltype(cuModuleGetGlobal)>("cuModuleGetGlobal_v2", "finding a variable", &address, &variable.bytes,
                                              module, buffer.variable.c_str());
      std::memcpy(static_cast<void*>(&variable.address), &address, sizeof address);
    }
    return kernel;
  }

  Memory allocated(std::size_t buffer) const {
    const Variable& variable = kernels_.front().variables[buffer];
    Memory held{.bytes = variable.address != nullptr ? variable.bytes : job_.buffers[buffer].bytes};
    held.memory = allocate<char>(8 * held.words(), Code::KernelFault);
    held.initial.resize(variable.bytes);
    copy(held.initial.data(), variable.address, variable.bytes);
    return held;
  }

  void setParameters(const KernelJob& job, Kernel& kernel) const {
    kernel.parameters = job.parameters;
    for (const PointerSlot& slot : job.pointers) {
      const char* address = buffers_[slot.buffer].memory.get() + job_.buffers[slot.buffer].origin;
      std::memcpy(&kernel.parameters[slot.place][slot.offset], static_cast<const void*>(&address), sizeof address);
    }
  }

  void waitForEnd() const {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(longestLaunchSeconds);
    cudaError_t status = cudaErrorNotReady;
    while ((status = cudaEventQuery(end_.get())) == cudaErrorNotReady) {
      if (std::chrono::steady_clock::now() > deadline)
        throw GpuError(Code::KernelTimeout, fmt::format("the kernel did not end within {} s", longestLaunchSeconds));
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    check(status, "running the kernel", Code::KernelFault);
  }

  const GridJob& job_;
  const Parts& parts_;
  std::vector<Kernel> kernels_;
  std::vector<Memory> buffers_;
  DeviceArray<std::uint64_t> result_ = allocate<std::uint64_t>(1);
  Event start_ = makeEvent();
  Event end_ = makeEvent();
};

}  // namespace

std::unique_ptr<Bench> cudaBench(const GridJob& job, const Parts& parts) {
  return std::make_unique<CudaBench>(job, parts);
}

}  // namespace bankscope::probe
