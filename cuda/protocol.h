#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "model/request.h"
#include "timing/job.h"

/// The messages between the probe and its client, each a JSON object on one line. The probe sends a greeting, and then
/// answers each question.
namespace bankscope::protocol {

inline constexpr int version = 1;
inline constexpr std::size_t mostRequests = 4096;
inline constexpr std::size_t longestLine = std::size_t{4} << 20;

struct Failure {
  enum class Code : std::uint8_t {
    NoDriver,
    OldDriver,
    NoGpu,
    NoSuchDevice,
    GpuFault,
    BadQuestion,
    KernelFault,
    KernelTimeout
  };

  Code code = Code::GpuFault;
  std::string message;
};

struct ListDevices {};

struct Measure {
  int device = 0;
  std::vector<Request> requests;
};

struct Timings {
  Device device;
  /// One result for each request, in the same order.
  std::vector<TimingResult> timings;
};

/// Appends bytes to a part of the next `GridJob`. The job drops all parts.
struct Keep {
  int part = 0;
  std::string bytes;
};

/// So many fit in a line.
inline constexpr std::size_t mostKeptAtOnce = std::size_t{1} << 20;

struct Kept {};

using Question = std::variant<ListDevices, Measure, Keep, GridJob>;
using Answer = std::variant<std::vector<Device>, Timings, Failure, Kept, GridSamples>;

/// The lines that these functions return and accept have no line ending.
std::string greeting();
std::string lineOf(const Question& question);
std::string lineOf(const Answer& answer);

/// The version of the protocol, if the line is a greeting.
std::optional<int> versionIn(std::string_view line);
tl::expected<Question, std::string> questionIn(std::string_view line);
std::optional<Answer> answerIn(std::string_view line);

}  // namespace bankscope::protocol
