#pragma once

#include <memory>

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "server.h"

// Errors and ownership for the CUDA runtime's calls.

namespace bankscope::probe {

inline void check(cudaError_t status, std::string_view doing,
                  protocol::Failure::Code code = protocol::Failure::Code::GpuFault) {
  if (status == cudaSuccess) return;
  throw GpuError(code, fmt::format("{} while {} ({})", cudaGetErrorString(status), doing, cudaGetErrorName(status)));
}

/// To free anything would then wait for the kernel, which may never end.
inline bool isKernelRunning() { return cudaStreamQuery(nullptr) == cudaErrorNotReady; }

struct FreeOnDevice {
  void operator()(void* memory) const {
    if (!isKernelRunning()) cudaFree(memory);
  }
};

template <typename Item>
using DeviceArray = std::unique_ptr<Item, FreeOnDevice>;

template <typename Item>
DeviceArray<Item> allocate(std::size_t count, protocol::Failure::Code code = protocol::Failure::Code::GpuFault) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, count * sizeof(Item)), "allocating memory", code);
  return DeviceArray<Item>(static_cast<Item*>(memory));
}

}  // namespace bankscope::probe
