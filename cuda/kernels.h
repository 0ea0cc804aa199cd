#pragma once

#include <cstdint>
#include <string_view>

/// The definitions that the probe's host code and its kernels share. This file must be valid C++17, since nvcc compiles
/// it as that.
namespace bankscope::kernels {

inline constexpr int lanes = 32;
/// Enough warps to keep the shared-memory unit busy.
inline constexpr int warps = 16;
/// The number of requests that a warp issues in each round.
inline constexpr int unrolled = 32;
/// The time of a short run is subtracted from that of a long one, which cancels their common overhead.
inline constexpr int shortRounds = 4;
inline constexpr int longRounds = 20;
inline constexpr int repeats = 5;
/// The global buffer that cp.async copies from is as large as the sources need, within these bounds.
inline constexpr int fewestSourceBytes = lanes * 16;
inline constexpr std::uint32_t mostSourceBytes = 256 << 20;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array's members are host functions.
struct Job {
  std::uint32_t active;
  std::uint32_t address[lanes];
  /// For a copy that bypasses the cache: the lanes that read, and their offsets in the global buffer.
  std::uint32_t reading;
  std::uint32_t source[lanes];
};

struct Runs {
  std::int64_t shortRun;
  std::int64_t longRun;
};

/// The cycles that each run took, as counted by `clock64()`.
struct Clocks {
  /// These runs measure throughput: all warps issue the request as fast as they can.
  Runs issue[repeats];
  /// These runs measure latency, for loads only: one warp runs, and each address depends on the load before it.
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

/// Returns the kernel that times an operation, or null if there is none. `op` is named as in files of patterns, and the
/// kernel takes a Batch.
const void* kernelFor(std::string_view op, int bytes);
/// The same for a copy that bypasses the cache.
const void* kernelForBypassingCopy();

}  // namespace bankscope::kernels
