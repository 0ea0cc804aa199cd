#pragma once

#include <cstdint>
#include <string_view>

/// All that the probe's host code and its kernels share. C++17, as nvcc is given.
namespace bankscope::kernels {

inline constexpr int lanes = 32;
/// Enough warps to keep the shared-memory unit busy.
inline constexpr int warps = 16;
/// Requests that a warp issues in each round.
inline constexpr int unrolled = 32;
/// A short run is taken from a long one, so that all they have in common drops out.
inline constexpr int shortRounds = 4;
inline constexpr int longRounds = 20;
inline constexpr int repeats = 5;
/// The global memory that cp.async copies from.
inline constexpr int sourceBytes = lanes * 16;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions.
struct Job {
  std::uint32_t active;
  std::uint32_t address[lanes];
};

struct Runs {
  std::int64_t shortRun;
  std::int64_t longRun;
};

/// Cycles by `clock64()`.
struct Clocks {
  /// All warps issue the request as fast as they can.
  Runs issue[repeats];
  /// One warp, whose every address waits for the load before it. Loads only.
  Runs chain[repeats];
};
// NOLINTEND(modernize-avoid-c-arrays)

/// Block i of a launch times job i.
struct Batch {
  const Job* jobs;
  Clocks* clocks;
  void* source;
  /// Always 0, which the compiler cannot know: it keeps the requests from being merged or dropped.
  std::uint32_t zero;
};

/// The kernel, taking a Batch, that issues an operation named as in patterns; null if there is none.
const void* kernelFor(std::string_view op, int bytes);

}  // namespace bankscope::kernels
