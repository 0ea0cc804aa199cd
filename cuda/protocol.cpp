#include "protocol.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include <nlohmann/json.hpp>

namespace bankscope::protocol {
namespace {

using Json = nlohmann::ordered_json;
/// The ordered kind copies values as it grows, by recursion, which deeply nested input would overflow.
using Parsed = nlohmann::json;

constexpr std::array<std::string_view, 6> failureCodes{"no-driver",      "old-driver", "no-gpu",
                                                       "no-such-device", "gpu-fault",  "bad-question"};

void require(bool condition, const char* otherwise) {
  if (!condition) throw std::invalid_argument(otherwise);
}

std::string dumped(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

int countIn(const Parsed& json) {
  require(json.is_number_unsigned() && json <= std::numeric_limits<int>::max(), "expected a whole number from 0");
  return json.get<int>();
}

/// It is shown in terminals and on single lines.
std::string textIn(const Parsed& json) {
  auto text = json.get<std::string>();
  require(text.size() < 1000 && std::ranges::none_of(text, [](unsigned char letter) { return letter < ' '; }),
          "expected a line of text");
  return text;
}

template <typename Convert>
auto listIn(const Parsed& json, Convert convert) {
  require(json.is_array(), "expected a list");
  std::vector<decltype(convert(json))> list;
  for (const Parsed& item : json) list.push_back(convert(item));
  return list;
}

Request requestIn(const Parsed& json) {
  const std::optional<Op> op = opNamed(json.at("op").get<std::string>());
  require(op.has_value(), "a request has an unknown \"op\"");
  const Parsed& lanes = json.at("lanes");
  require(lanes.is_array() && lanes.size() == warpLanes, "a request's \"lanes\" must be a list of 32");
  Request request{.op = *op, .bytes = countIn(json.at("bytes"))};
  for (int lane = 0; lane < warpLanes; ++lane) {
    if (!lanes[lane].is_null()) request.place(lane, countIn(lanes[lane]));
  }
  return request;
}

template <typename Item>
Json listOf(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(jsonOf(item));
  return list;
}

Failure failureIn(const Parsed& json) {
  const auto* code = std::ranges::find(failureCodes, json.at("code").get<std::string>());
  return {
      code == failureCodes.end() ? Failure::Code::GpuFault : static_cast<Failure::Code>(code - failureCodes.begin()),
      json.at("message").get<std::string>()};
}

double cyclesIn(const Parsed& json) {
  const auto cycles = json.get<double>();
  require(std::abs(cycles) < 1e9, "expected a number of cycles");
  return cycles;
}

}  // namespace

double rounded(double cycles) { return std::round(cycles * 1000) / 1000 + 0.0; }

Json jsonOf(const Request& request) {
  Json lanes(warpLanes, nullptr);
  for (int lane : LanesOf(request.active)) lanes[lane] = request.address[lane];
  return {{"op", nameOf(request.op)}, {"bytes", request.bytes}, {"lanes", std::move(lanes)}};
}

Json jsonOf(const Device& device) {
  return {{"index", device.index},
          {"name", device.name},
          {"capability", {device.capability.majorVersion, device.capability.minorVersion}},
          {"shared_bytes", device.sharedBytes},
          {"driver", device.driver}};
}

Device deviceIn(const Parsed& json) {
  const Parsed& capability = json.at("capability");
  return {.index = countIn(json.at("index")),
          .name = textIn(json.at("name")),
          .capability = {countIn(capability.at(0)), countIn(capability.at(1))},
          .sharedBytes = countIn(json.at("shared_bytes")),
          .driver = textIn(json.at("driver"))};
}

Json jsonOf(const Reading& reading) {
  if (!reading) return {{"refused", reading.error()}};
  Json json{{"cycles", rounded(reading->cycles)}, {"spread", rounded(reading->spread)}};
  if (reading->latency) json["latency"] = rounded(*reading->latency);
  if (reading->busy) json["busy"] = true;
  return json;
}

Reading readingIn(const Parsed& json) {
  if (json.contains("refused")) return tl::unexpected(textIn(json["refused"]));
  Timing timing{
      .cycles = cyclesIn(json.at("cycles")), .spread = cyclesIn(json.at("spread")), .busy = json.value("busy", false)};
  require(timing.cycles >= 0 && timing.spread >= 0, "cycles cannot be negative");
  if (json.contains("latency")) timing.latency = cyclesIn(json["latency"]);
  return timing;
}

std::string greeting() { return dumped({{"bankscope_probe", version}}); }

std::string lineOf(const Question& question) {
  const auto* measure = std::get_if<Measure>(&question);
  if (measure == nullptr) return dumped({{"ask", "devices"}});
  return dumped({{"ask", "measure"}, {"device", measure->device}, {"requests", listOf(measure->requests)}});
}

std::string lineOf(const Answer& answer) {
  if (const auto* devices = std::get_if<std::vector<Device>>(&answer)) return dumped({{"devices", listOf(*devices)}});
  if (const auto* readings = std::get_if<Readings>(&answer)) {
    return dumped({{"device", jsonOf(readings->device)}, {"readings", listOf(readings->readings)}});
  }
  const auto& failure = std::get<Failure>(answer);
  return dumped(
      {{"error", {{"code", failureCodes[static_cast<std::size_t>(failure.code)]}, {"message", failure.message}}}});
}

std::optional<int> versionIn(std::string_view line) {
  try {
    return countIn(Parsed::parse(line).at("bankscope_probe"));
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

tl::expected<Question, std::string> questionIn(std::string_view line) {
  try {
    const Parsed json = Parsed::parse(line);
    if (json.at("ask") == "devices") return ListDevices{};
    require(json.at("ask") == "measure", R"("ask" must be "devices" or "measure")");
    require(json.at("requests").size() <= mostRequests, "a question holds at most 4096 requests");
    return Measure{countIn(json.at("device")), listIn(json.at("requests"), requestIn)};
  } catch (const std::exception& error) {
    return tl::unexpected(std::string(error.what()));
  }
}

std::optional<Answer> answerIn(std::string_view line) {
  try {
    const Parsed json = Parsed::parse(line);
    if (json.contains("error")) return failureIn(json["error"]);
    if (json.contains("devices")) return listIn(json["devices"], deviceIn);
    return Readings{deviceIn(json.at("device")), listIn(json.at("readings"), readingIn)};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace bankscope::protocol
