#pragma once

#include "server.h"

namespace bankscope::test {

/// GPUs that take the cycles that the model predicts, unless told to be otherwise.
struct StandInGpus : probe::Gpus {
  std::vector<Device> list{{0, "Stand-in GPU", {9, 0}, 232448, "13.0", 100},
                           {1, "Older stand-in", {7, 5}, 65536, "13.0", 40}};
  /// The kernels are for no later capability than this.
  Capability newestCode{12, 0};
  /// Wide loads cost what stores do.
  bool neverPairs = false;
  /// In this many calls of `sample`, one repeat is interrupted.
  int busyCalls = 0;
  /// How whole kernels behave. The first takes 300 µs and each later one 200, and all write the last buffer.
  enum class Kernels : std::uint8_t { Agree, Differ, Vary, Fault, NeverEnd };
  Kernels kernels = Kernels::Agree;
  /// The last job and its parts, and how often a buffer was restored.
  GridJob job;
  probe::Parts parts;
  std::map<std::size_t, int> restored;
  /// Every request that was launched.
  std::vector<Request> launched;

  const std::vector<Device>& devices() override;
  Capability compiledFor(const Device& device) override;
  std::vector<probe::Samples> sample(const Device& device, std::span<const Request> requests) override;
  std::unique_ptr<probe::Bench> load(const Device& device, const GridJob& wanted, const probe::Parts& sent) override;
};

}  // namespace bankscope::test
