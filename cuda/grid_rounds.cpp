#include "grid_rounds.h"

#include <algorithm>
#include <set>

namespace bankscope::probe {
namespace {

/// The first kernel runs this often to see whether it differs from itself.
constexpr std::size_t checksOfOriginal = 4;
/// A round of launches lasts about this long, so that the events around it cost nothing.
constexpr double roundMicroseconds = 5'000;
/// Rounds are left out if a kernel's would take longer in all.
constexpr double budgetMicroseconds = 1'000'000;

int timesIn(double whole, double each, double least, double most) {
  return static_cast<int>(std::clamp(whole / each, least, most));
}

/// Notes what single launches leave in fresh buffers, and returns the time of the slowest.
double sampleOutputs(const GridJob& job, Bench& bench, GridSamples& samples) {
  const auto restoreAll = [&](std::size_t kernel) {
    for (std::size_t buffer = 0; buffer < job.buffers.size(); ++buffer) bench.restore(kernel, buffer);
  };
  restoreAll(0);
  samples.inputs = bench.digests(0);
  // The very first launch also wakes the GPU, so its time is left out.
  bench.launch(0, 0, 1);
  samples.kernels.front().outputs.push_back(bench.digests(0));
  double slowest = 1;
  for (std::size_t kernel = 0; kernel < job.kernels.size(); ++kernel) {
    std::vector<Digests>& outputs = samples.kernels[kernel].outputs;
    while (outputs.size() < (kernel == 0 ? checksOfOriginal : 1)) {
      restoreAll(kernel);
      slowest = std::max(slowest, bench.launch(kernel, 0, 1));
      outputs.push_back(bench.digests(kernel));
    }
  }
  return slowest;
}

std::set<std::size_t> writtenBuffersOf(const GridSamples& samples) {
  std::set<std::size_t> written;
  for (const KernelSamples& kernel : samples.kernels) {
    for (std::size_t buffer = 0; buffer < samples.inputs.size(); ++buffer) {
      if (kernel.outputs.front()[buffer] != samples.inputs[buffer]) written.insert(buffer);
    }
  }
  return written;
}

}  // namespace

GridSamples sampleGrid(const GridJob& job, Bench& bench) {
  GridSamples samples{.kernels = std::vector<KernelSamples>(job.kernels.size())};
  const double slowest = sampleOutputs(job, bench, samples);
  const std::set<std::size_t> written = writtenBuffersOf(samples);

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
