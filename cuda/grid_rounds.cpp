#include "grid_rounds.h"

#include <algorithm>
#include <set>

namespace bankscope::probe {
namespace {

/// The first kernel runs this often to see whether it differs from itself.
constexpr int checksOfOriginal = 4;
/// A round of launches lasts about this long, so that the events around it cost nothing.
constexpr double roundMicroseconds = 5'000;
/// Rounds are left out if a kernel's would take longer in all.
constexpr double budgetMicroseconds = 1'000'000;

int timesIn(double whole, double each, double least, double most) {
  return static_cast<int>(std::clamp(whole / each, least, most));
}

}  // namespace

GridSamples sampleGrid(const GridJob& job, Bench& bench) {
  GridSamples samples{.kernels = std::vector<KernelSamples>(job.kernels.size())};
  std::set<std::size_t> written;
  double slowest = 1;
  for (std::size_t kernel = 0; kernel < job.kernels.size(); ++kernel) {
    for (int check = 0; check < (kernel == 0 ? checksOfOriginal : 1); ++check) {
      for (std::size_t buffer = 0; buffer < job.buffers.size(); ++buffer) bench.restore(kernel, buffer);
      if (kernel == 0 && check == 0) samples.inputs = bench.digests(kernel);
      const double microseconds = bench.launch(kernel, 0, 1);
      // The very first launch also wakes the GPU.
      if (kernel != 0 || check != 0) slowest = std::max(slowest, microseconds);
      const Digests& output = samples.kernels[kernel].outputs.emplace_back(bench.digests(kernel));
      for (std::size_t buffer = 0; buffer < output.size(); ++buffer) {
        if (output[buffer] != samples.inputs[buffer]) written.insert(buffer);
      }
    }
  }

  const int launches = job.isEachLaunchFresh ? 1 : timesIn(roundMicroseconds, slowest, 1, 500);
  // An untimed launch hides the delay of starting the next, and leaves the caches as a loop would.
  const int untimed = job.isEachLaunchFresh || slowest > roundMicroseconds ? 0 : 1;
  const int rounds = timesIn(budgetMicroseconds, slowest * launches, 3, 15);
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t kernel = 0; kernel < job.kernels.size(); ++kernel) {
      for (const std::size_t buffer : written) bench.restore(kernel, buffer);
      samples.kernels[kernel].microseconds.push_back(bench.launch(kernel, untimed, launches) / launches);
    }
  }
  samples.megahertz = bench.megahertz();
  return samples;
}

}  // namespace bankscope::probe
