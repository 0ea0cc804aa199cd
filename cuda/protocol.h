#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "analysis/replay/reading.h"
#include "model/request.h"

/// What the probe and its client say to each other, one JSON object a line. The probe greets, then answers each
/// question.
namespace bankscope::protocol {

inline constexpr int version = 1;
inline constexpr std::size_t mostRequests = 4096;
inline constexpr std::size_t longestLine = std::size_t{4} << 20;

struct Failure {
  enum class Code : std::uint8_t { NoDriver, OldDriver, NoGpu, NoSuchDevice, GpuFault, BadQuestion };

  Code code = Code::GpuFault;
  std::string message;

  bool operator==(const Failure&) const = default;
};

struct ListDevices {};

struct Measure {
  int device = 0;
  std::vector<Request> requests;
};

struct Readings {
  Device device;
  /// One for each request.
  std::vector<Reading> readings;
};

using Question = std::variant<ListDevices, Measure>;
using Answer = std::variant<std::vector<Device>, Readings, Failure>;

/// Lines come and go without their ending.
std::string greeting();
std::string lineOf(const Question& question);
std::string lineOf(const Answer& answer);

/// The version of the protocol, if the line is a greeting.
std::optional<int> versionIn(std::string_view line);
tl::expected<Question, std::string> questionIn(std::string_view line);
std::optional<Answer> answerIn(std::string_view line);

/// To a thousandth of a cycle, which is finer than any repeat.
double rounded(double cycles);

/// Reports and saved results hold these in the same form.
nlohmann::ordered_json jsonOf(const Request& request);
nlohmann::ordered_json jsonOf(const Device& device);
nlohmann::ordered_json jsonOf(const Reading& reading);
/// These throw a std::exception at any other form.
Device deviceIn(const nlohmann::json& json);
Reading readingIn(const nlohmann::json& json);

}  // namespace bankscope::protocol
