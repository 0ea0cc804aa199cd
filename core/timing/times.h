#pragma once

#include <span>

#include "timing/plan.h"

// What the probe's samples of whole kernels come to, in numbers and in words.

namespace bankscope {

struct KernelTime {
  /// The median of the rounds, and the range of their middle half.
  double microseconds = 0;
  double spread = 0;
};

/// Another version of a kernel, beside the original.
struct VersionTime {
  enum class Output : std::uint8_t {
    Same,
    Differs,
    /// The original differs from itself, and the buffers in which it does not are the same.
    Varies,
    /// The original changes no buffer.
    None,
  };
  enum class Gain : std::uint8_t { Faster, None, Slower };

  KernelTime time;
  Gain gain = Gain::None;
  Output output = Output::Same;
  /// The buffer that differs or varies.
  std::string buffer;
};

struct GridTimes {
  Device device;
  GridLaunch launch;
  KernelTime original;
  /// How long the original's shared accesses must take at the measured clock.
  std::optional<double> sharedMicroseconds;
  std::vector<VersionTime> versions;

  /// There is none if the first block was no guide to the others.
  std::optional<double> sharedShare() const;
};

/// A difference within the two spreads, or a hundredth, is none.
VersionTime::Gain gainOf(const KernelTime& before, const KernelTime& after);

/// The samples must answer that launch's job.
GridTimes timesOf(GridLaunch launch, const GridSamples& samples);

/// The names in JSON.
std::string_view nameOf(VersionTime::Output output);
std::string_view nameOf(VersionTime::Gain gain);
std::string_view nameOf(PlannedBuffer::Contents contents);

/// "352 µs", "12.4 µs", "1,530 µs"
std::string microsecondsText(double microseconds);
/// "352 µs ± 0.2"
std::string textOf(const KernelTime& time);
/// "65,536 blocks of 32 × 8 threads of transpose, on NVIDIA H100"
std::string launchText(const GridTimes& times);
/// A sentence on how much of the time shared memory must take, and so how much a fix could win.
std::string shareSentence(const GridTimes& times);
/// "Buffers: in, 256 MiB of random values; keys, 4 KiB of the given data."
std::string buffersSentence(const GridLaunch& launch);
/// "369 → 288 µs, same output"
std::string verdictOf(const KernelTime& original, const VersionTime& version);

}  // namespace bankscope
