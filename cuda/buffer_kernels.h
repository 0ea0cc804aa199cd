#pragma once

#include <cstdint>

#include <cuda_runtime_api.h>

/// The probe's kernels for the buffers of whole kernels. Each function only launches one, and a word has 8 bytes.
namespace bankscope::kernels {

struct Numbers {
  enum class Kind : std::uint8_t { Integer, Bool, Float, Bfloat };

  Kind kind;
  unsigned bytes;
};

/// Real numbers lie between -1 and 1, and integers between 0 and 99.
cudaError_t fillRandomly(void* memory, std::size_t words, Numbers type, std::uint64_t stream);

cudaError_t digest(const void* memory, std::size_t words, std::uint64_t* result);

/// Counts a multiprocessor's cycles for this long.
inline constexpr int countedMicroseconds = 1000;
cudaError_t countCycles(std::uint64_t* result);

}  // namespace bankscope::kernels
