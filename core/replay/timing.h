#pragma once

#include <optional>
#include <string>

#include <tl/expected.hpp>

#include "model/request.h"

namespace bankscope {

/// A real GPU, as its driver describes it.
struct Device {
  int index = 0;
  /// "NVIDIA H100 80GB HBM3"
  std::string name;
  Capability capability;
  /// The most shared memory that one block can have.
  int sharedBytes = 0;
  /// The newest CUDA that the driver runs: "13.0".
  std::string driver;
  /// A probe that cannot run whole kernels gives 0.
  int multiprocessors = 0;

  bool operator==(const Device&) const = default;
};

/// The timing of one request on a GPU.
struct Timing {
  /// The cycles that it takes to issue, as the median of the repeats.
  double cycles = 0;
  /// The difference between the slowest repeat and the fastest.
  double spread = 0;
  /// The cycles that a load takes in a dependent chain. The probe reports the whole latency. Its client subtracts that
  /// of a conflict-free load, since the model predicts only the difference.
  std::optional<double> latency;
  /// The repeats still differed after every retry, as they do when other work shares the GPU.
  bool busy = false;
  /// A copy was made from its real global addresses. A probe of release 1.0 ignores those.
  bool isFromSources = false;

  bool operator==(const Timing&) const = default;
};

/// A timing, or why this GPU cannot issue the request.
using TimingResult = tl::expected<Timing, std::string>;

}  // namespace bankscope
