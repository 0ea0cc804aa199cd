#include "gpu/saved_measurements.h"

#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "json_forms.h"
#include "trace/json_limits.h"
#include "trace/text.h"

namespace bankscope {
namespace {

using Json = nlohmann::json;

constexpr int replayFormat = 1;
constexpr auto otherFile = "this is not the whole output of `bankscope measure --json` or `sweep --measure --json`";

struct OtherFormat : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Measurement measurementIn(const Json& replay, const Device& device) {
  if (const int format = replay.at("format"); format != replayFormat) {
    throw OtherFormat(
        fmt::format("these results have format {}, and this release reads format {}", format, replayFormat));
  }
  Measurement measurement{.provenance = {.device = device, .recorded = true},
                          .fingerprint = std::stoull(replay.at("fingerprint").get<std::string>(), nullptr, 16)};
  for (const Json& result : replay.at("readings")) measurement.timings.push_back(protocol::timingResultIn(result));
  return measurement;
}

void addMeasurements(const Json& output, std::vector<Measurement>& measurements) {
  const auto add = [&](const Json& holder) {
    const Json& device = (holder.contains("device") ? holder : output).at("device");
    measurements.push_back(measurementIn(holder.at("replay"), protocol::deviceIn(device)));
  };
  if (!output.contains("points")) {
    add(output);
    return;
  }
  for (const Json& point : output["points"]) {
    if (point.contains("replay")) add(point);
  }
}

}  // namespace

nlohmann::ordered_json replayJson(const Measurement& measurement) {
  auto timings = nlohmann::ordered_json::array();
  for (const TimingResult& result : measurement.timings) timings.push_back(protocol::jsonOf(result));
  return {{"format", replayFormat},
          {"fingerprint", fmt::format("{:016x}", measurement.fingerprint)},
          {"readings", std::move(timings)}};
}

std::string savedText(std::span<const Measurement> measurements) {
  auto points = nlohmann::ordered_json::array();
  for (const Measurement& each : measurements) {
    points.push_back({{"device", protocol::jsonOf(each.provenance.device)}, {"replay", replayJson(each)}});
  }
  return nlohmann::ordered_json{{"format", replayFormat}, {"points", std::move(points)}}.dump() + '\n';
}

tl::expected<std::vector<Measurement>, std::string> savedMeasurementsIn(const std::string& text) {
  if (const std::optional<std::string> why = whyJsonTooLarge(text)) return tl::unexpected(*why);
  std::vector<Measurement> measurements;
  try {
    addMeasurements(Json::parse(text), measurements);
  } catch (const OtherFormat& error) {
    return tl::unexpected(std::string(error.what()));
  } catch (const Json::parse_error& error) {
    const int line = lineColumnAt(text, static_cast<std::uint32_t>(error.byte - 1)).line;
    return tl::unexpected(fmt::format("{}: it is not JSON in UTF-8 from line {} on", otherFile, line));
  } catch (const std::exception&) {
    return tl::unexpected<std::string>(otherFile);
  }
  if (measurements.empty()) return tl::unexpected<std::string>(otherFile);
  return measurements;
}

}  // namespace bankscope
