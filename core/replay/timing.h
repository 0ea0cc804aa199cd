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
  /// The most that one block can have.
  int sharedBytes = 0;
  /// The newest CUDA that the driver runs: "13.0".
  std::string driver;

  bool operator==(const Device&) const = default;
};

/// What a GPU's clock made of one request.
struct Timing {
  /// Issue cycles: the median of the repeats.
  double cycles = 0;
  /// The slowest repeat less the fastest.
  double spread = 0;
  /// For loads, the cycles of one in a dependent chain. The probe gives all of them; its client keeps only those beyond
  /// a conflict-free load, which is what the model predicts.
  std::optional<double> latency;
  /// The repeats still differed after every retry, as they do when other work shares the GPU.
  bool busy = false;

  bool operator==(const Timing&) const = default;
};

/// A timing, or why this GPU cannot issue the request.
using TimingResult = tl::expected<Timing, std::string>;

}  // namespace bankscope
