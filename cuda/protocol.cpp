#include "protocol.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "job_forms.h"
#include "json_forms.h"

namespace bankscope::protocol {
namespace {

using Json = nlohmann::ordered_json;
using Parsed = nlohmann::json;

/// In the order of `Failure::Code`.
constexpr std::array<std::string_view, 8> failureCodes{"no-driver", "old-driver",   "no-gpu",       "no-such-device",
                                                       "gpu-fault", "bad-question", "kernel-fault", "kernel-timeout"};

std::string dumped(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Request askedRequestIn(const Parsed& json) {
  const auto request = requestIn(json);
  if (!request) throw std::invalid_argument(request.error().message);
  return *request;
}

template <typename Item>
Json listOf(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(jsonOf(item));
  return list;
}

/// A code that a later probe has added is taken for a fault of the GPU.
Failure failureIn(const Parsed& json) {
  const auto* code = std::ranges::find(failureCodes, json.at("code").get<std::string>());
  return {
      code == failureCodes.end() ? Failure::Code::GpuFault : static_cast<Failure::Code>(code - failureCodes.begin()),
      json.at("message").get<std::string>()};
}

}  // namespace

std::string greeting() { return dumped({{"bankscope_probe", version}}); }

std::string lineOf(const Question& question) {
  if (const auto* job = std::get_if<GridJob>(&question)) return dumped(jsonOf(*job));
  if (const auto* keep = std::get_if<Keep>(&question))
    return dumped({{"ask", "keep"}, {"part", keep->part}, {"hex", hexOf(keep->bytes)}});
  const auto* measure = std::get_if<Measure>(&question);
  if (measure == nullptr) return dumped({{"ask", "devices"}});
  return dumped({{"ask", "measure"}, {"device", measure->device}, {"requests", listOf(measure->requests)}});
}

std::string lineOf(const Answer& answer) {
  if (const auto* devices = std::get_if<std::vector<Device>>(&answer)) return dumped({{"devices", listOf(*devices)}});
  if (const auto* timings = std::get_if<Timings>(&answer)) {
    return dumped({{"device", jsonOf(timings->device)}, {"readings", listOf(timings->timings)}});
  }
  if (const auto* samples = std::get_if<GridSamples>(&answer)) return dumped(jsonOf(*samples));
  if (std::holds_alternative<Kept>(answer)) return dumped({{"kept", true}});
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
    if (json.at("ask") == "keep") return Keep{countIn(json.at("part")), bytesIn(json.at("hex"))};
    if (json.at("ask") == "run") return gridJobIn(json);
    require(json.at("ask") == "measure", R"("ask" must be "devices", "measure", "keep" or "run")");
    require(json.at("requests").size() <= mostRequests, "a question holds at most 4096 requests");
    return Measure{countIn(json.at("device")), listIn(json.at("requests"), askedRequestIn)};
  } catch (const std::exception& error) {
    return tl::unexpected(std::string(error.what()));
  }
}

std::optional<Answer> answerIn(std::string_view line) {
  try {
    const Parsed json = Parsed::parse(line);
    if (json.contains("error")) return failureIn(json["error"]);
    if (json.contains("devices")) return listIn(json["devices"], deviceIn);
    if (json.contains("kept")) return Kept{};
    if (json.contains("kernels")) return gridSamplesIn(json);
    return Timings{deviceIn(json.at("device")), listIn(json.at("readings"), timingResultIn)};
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace bankscope::protocol
