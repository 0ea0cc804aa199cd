#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "replay/timing.h"
#include "trace/scalar.h"

// What the probe is told about whole kernels that it is to run, and what it answers.

namespace bankscope {

/// Memory that the kernels use. Whatever neither `data` nor `random` fills holds zeros, or a variable's initial value.
struct BufferJob {
  /// The mangled name of a variable in the kernels' code. If it is empty, the probe allocates `bytes`.
  std::string variable;
  std::uint64_t bytes = 0;
  /// The kernels' pointer leads this many bytes in, and `data` starts there.
  std::uint64_t origin = 0;
  /// The part, sent before, that holds its contents.
  std::optional<int> data;
  /// The type of the seeded random values that it holds.
  std::optional<ScalarType> random;
};

/// Eight bytes of a parameter that take a buffer's address.
struct PointerSlot {
  std::uint32_t place = 0;
  std::uint32_t offset = 0;
  std::uint32_t buffer = 0;
};

struct KernelJob {
  /// The part that holds its cubin.
  int code = 0;
  std::string symbol;
  std::array<std::uint32_t, 3> grid{1, 1, 1};
  std::array<std::uint32_t, 3> block{1, 1, 1};
  std::uint32_t dynamicBytes = 0;
  /// The bytes of each parameter.
  std::vector<std::string> parameters;
  std::vector<PointerSlot> pointers;
};

/// Kernels that are to run on the same buffers. The first is the one that the others are compared with.
struct GridJob {
  int device = 0;
  std::vector<KernelJob> kernels;
  std::vector<BufferJob> buffers;
  /// A launch may not see what the one before it wrote, so each is timed alone.
  bool isEachLaunchFresh = false;
};

/// A hash of each buffer's contents.
using Digests = std::vector<std::uint64_t>;

struct KernelSamples {
  /// The time of one launch, in each round.
  std::vector<double> microseconds;
  /// What single launches left in fresh buffers.
  std::vector<Digests> outputs;
};

struct GridSamples {
  Device device;
  /// The multiprocessors' clock, measured after the last round.
  double megahertz = 0;
  Digests inputs;
  std::vector<KernelSamples> kernels;
};

/// The probe gives up on a launch that takes longer.
inline constexpr int longestLaunchSeconds = 5;
/// The most bytes of code and data that one job may send.
inline constexpr std::uint64_t mostJobBytes = std::uint64_t{4} << 30;

}  // namespace bankscope
