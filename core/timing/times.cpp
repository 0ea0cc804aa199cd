#include "timing/times.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "trace/numbers.h"

namespace bankscope {
namespace {

using Gain = VersionTime::Gain;
using Output = VersionTime::Output;

KernelTime timeOf(std::vector<double> rounds) {
  std::ranges::sort(rounds);
  const std::size_t quarter = rounds.size() / 4;
  return {rounds[rounds.size() / 2], rounds[rounds.size() - 1 - quarter] - rounds[quarter]};
}

void compareOutputs(const GridLaunch& launch, const GridSamples& samples, const Digests& output, VersionTime& version) {
  const std::vector<Digests>& originals = samples.kernels.front().outputs;
  if (originals.front() == samples.inputs) version.output = Output::None;
  for (std::size_t buffer = 0; buffer < output.size() && version.output != Output::Differs; ++buffer) {
    const std::uint64_t expected = originals.front()[buffer];
    const bool varies = std::ranges::any_of(originals, [&](const Digests& each) { return each[buffer] != expected; });
    if (!varies && output[buffer] == expected) continue;
    version.output = varies ? Output::Varies : Output::Differs;
    version.buffer = launch.buffers[buffer].name;
  }
}

std::string numberText(double microseconds) {
  if (microseconds >= 99.95) return grouped(std::llround(microseconds));
  return fmt::format("{:.{}f}", microseconds, microseconds >= 9.995 ? 1 : 2);
}

std::string sizeText(std::uint64_t bytes) {
  if (bytes < 1024) return counted(static_cast<std::int64_t>(bytes), "byte");
  constexpr std::array<std::string_view, 3> units{"KiB", "MiB", "GiB"};
  std::size_t unit = 0;
  double size = static_cast<double>(bytes) / 1024;
  for (; size >= 999.5 && unit + 1 < units.size(); ++unit) size /= 1024;
  return fmt::format("{:.3g} {}", size, units[unit]);
}

}  // namespace

std::optional<double> GridTimes::sharedShare() const {
  // The clock is known only roughly, so a little more than the whole is still believed.
  if (!sharedMicroseconds || *sharedMicroseconds > 1.05 * original.microseconds) return std::nullopt;
  return std::min(*sharedMicroseconds / original.microseconds, 1.0);
}

VersionTime::Gain gainOf(const KernelTime& before, const KernelTime& after) {
  // Times move by up to a hundredth with where the buffers and the code happen to lie.
  const double noise = std::max(before.microseconds / 100, before.spread + after.spread);
  if (std::abs(before.microseconds - after.microseconds) <= noise) return Gain::None;
  return after.microseconds < before.microseconds ? Gain::Faster : Gain::Slower;
}

GridTimes timesOf(GridLaunch launch, const GridSamples& samples) {
  GridTimes times{.device = samples.device, .original = timeOf(samples.kernels.front().microseconds)};
  if (launch.sharedCycles) times.sharedMicroseconds = *launch.sharedCycles / samples.megahertz;
  for (const KernelSamples& kernel : std::span(samples.kernels).subspan(1)) {
    VersionTime& version = times.versions.emplace_back(VersionTime{.time = timeOf(kernel.microseconds)});
    version.gain = gainOf(times.original, version.time);
    compareOutputs(launch, samples, kernel.outputs.front(), version);
  }
  times.launch = std::move(launch);
  return times;
}

std::string_view nameOf(VersionTime::Output output) {
  return std::array{"same", "differs", "varies", "none"}[static_cast<std::size_t>(output)];
}

std::string_view nameOf(VersionTime::Gain gain) {
  return std::array{"faster", "none", "slower"}[static_cast<std::size_t>(gain)];
}

std::string_view nameOf(PlannedBuffer::Contents contents) {
  return std::array{"data", "random", "zeros", "initial"}[static_cast<std::size_t>(contents)];
}

std::string microsecondsText(double microseconds) { return numberText(microseconds) + " µs"; }

std::string textOf(const KernelTime& time) {
  return fmt::format("{} ± {:.{}f}", microsecondsText(time.microseconds), time.spread / 2,
                     time.microseconds >= 99.95 ? 1 : 2);
}

std::string launchText(const GridTimes& times) {
  const GridLaunch& launch = times.launch;
  const std::string blocks =
      launch.grid.volume() == launch.grid.x ? counted(launch.grid.x, "block") : shapeText(launch.grid) + " blocks";
  return fmt::format("{} of {} threads of {}, on {}", blocks, shapeText(launch.block), launch.kernel,
                     times.device.name);
}

std::string shareSentence(const GridTimes& times) {
  if (!times.sharedMicroseconds) return "The share of shared memory is not known, since not all of it was analysed.";
  const std::optional<double> share = times.sharedShare();
  if (!share) return "The share of shared memory is not known, since other blocks do less than the first.";
  return fmt::format("Shared memory must take {} of that, or {}. Removing conflicts could win no more.",
                     microsecondsText(*share * times.original.microseconds),
                     *share < 0.005 ? "less than 1%" : fmt::format("{:.0f}%", 100 * *share));
}

std::string buffersSentence(const GridLaunch& launch) {
  constexpr std::array<std::string_view, 4> contents{"the given data", "random values", "zeros", "its initial values"};
  std::string sentence;
  for (const PlannedBuffer& buffer : launch.buffers) {
    sentence += fmt::format("{}{}, {} of {}", sentence.empty() ? "Buffers: " : "; ", buffer.name,
                            sizeText(buffer.bytes), contents[static_cast<std::size_t>(buffer.contents)]);
  }
  return sentence.empty() ? "The kernel has no buffers." : sentence + ".";
}

std::string verdictOf(const KernelTime& original, const VersionTime& version) {
  if (version.output == Output::Differs) return fmt::format("the outputs differ, in {}", version.buffer);
  std::string times =
      fmt::format("{} → {}", numberText(original.microseconds), microsecondsText(version.time.microseconds));
  if (version.gain == Gain::None) times = fmt::format("no measurable gain ({})", times);
  if (version.gain == Gain::Slower) times = "slower: " + times;
  if (version.output == Output::Varies)
    return fmt::format("{}; the outputs cannot be compared, since {} differs from run to run", times, version.buffer);
  return times + (version.output == Output::None ? "; the kernel writes nothing to compare" : ", same output");
}

}  // namespace bankscope
