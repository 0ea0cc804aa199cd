#include "json_forms.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

#include <nlohmann/json.hpp>

namespace bankscope::protocol {
namespace {

using Json = nlohmann::ordered_json;
using Parsed = nlohmann::json;

/// Returns a JSON null if there is no such key.
const Parsed& valueAt(const Parsed& json, const char* key) {
  static const Parsed none;
  return json.contains(key) ? json[key] : none;
}

/// Spreadsheets and data frames write 4 as 4.0 in a column that also has nulls.
std::optional<int> wholeNumberIn(const Parsed& json) {
  if (!json.is_number()) return std::nullopt;
  const auto value = json.get<double>();
  if (value < 0 || value > std::numeric_limits<int>::max() || value != std::floor(value)) return std::nullopt;
  return static_cast<int>(value);
}

tl::unexpected<BadKey> unknownOp() {
  std::string message = "\"op\" must be one of ";
  for (const Op op : allOps) message.append(nameOf(op)).append(op == allOps.back() ? "" : ", ");
  return tl::unexpected(BadKey{"op", message});
}

tl::expected<Request, BadKey> withLanes(Request request, const Parsed& lanes) {
  if (!lanes.is_array() || lanes.size() != warpLanes) {
    std::string message = "\"lanes\" must hold 32 byte addresses, with null for an inactive lane";
    if (lanes.is_array()) message.append(", but holds ").append(std::to_string(lanes.size()));
    return tl::unexpected(BadKey{"lanes", message});
  }
  for (int lane = 0; lane < warpLanes; ++lane) {
    if (const std::optional<int> address = wholeNumberIn(lanes[lane])) {
      request.place(lane, *address);
    } else if (!lanes[lane].is_null()) {
      std::string message = "lane ";
      message.append(std::to_string(lane)).append(" must be null or a byte address from 0 to 2147483647");
      return tl::unexpected(BadKey{"lanes", message});
    }
  }
  return request;
}

/// An active lane whose source is null reads nothing, and writes zeros.
tl::expected<Request, BadKey> withSources(Request request, const Parsed& json) {
  const Parsed& cache = valueAt(json, "cache");
  const Parsed& sources = valueAt(json, "sources");
  if (request.op != Op::CpAsync || cache.is_null()) return request;
  if (cache != "cg" && cache != "ca") return tl::unexpected(BadKey{"cache", R"("cache" must be "cg" or "ca")"});
  if (cache == "ca" || sources.is_null()) return request;
  if (request.bytes != widestAccess)
    return tl::unexpected(BadKey{"cache", R"(a copy with "cg" moves 16 bytes a lane)"});
  const BadKey wrong{"sources", "\"sources\" must hold 32 global byte offsets, each a multiple of 16 or null"};
  if (!sources.is_array() || sources.size() != warpLanes) return tl::unexpected(wrong);
  CopySource source;
  for (const int lane : LanesOf(request.active)) {
    if (sources[lane].is_null()) continue;
    const std::optional<int> offset = wholeNumberIn(sources[lane]);
    if (!offset || *offset % widestAccess != 0) return tl::unexpected(wrong);
    source.lanes |= laneBit(lane);
    source.offset[lane] = *offset;
  }
  request.source = std::make_shared<const CopySource>(source);
  return request;
}

/// The text will be shown in terminals and one-line labels, so it must be short and have no control characters.
std::string lineOfTextIn(const Parsed& json) {
  constexpr std::size_t longest = 1000;
  auto text = json.get<std::string>();
  if (text.size() > longest || std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) {
    throw std::invalid_argument("expected a line of text");
  }
  return text;
}

/// This is far above any real timing, and small enough that no sum of timings overflows.
constexpr double mostCycles = 1e9;

double cyclesIn(const Parsed& json, double least) {
  const auto cycles = json.get<double>();
  if (cycles < least || cycles > mostCycles) throw std::invalid_argument("expected a number of cycles");
  return cycles;
}

}  // namespace

// Adding 0 turns -0 into 0.
double rounded(double cycles) { return std::round(cycles * 1000) / 1000 + 0.0; }

Json jsonOf(const Request& request) {
  Json lanes(warpLanes, nullptr);
  for (int lane : LanesOf(request.active)) lanes[lane] = request.address[lane];
  Json json{{"op", nameOf(request.op)}, {"bytes", request.bytes}, {"lanes", std::move(lanes)}};
  if (!request.source) return json;
  Json sources(warpLanes, nullptr);
  for (int lane : LanesOf(request.source->lanes)) sources[lane] = request.source->offset[lane];
  json["cache"] = "cg";
  json["sources"] = std::move(sources);
  return json;
}

Json jsonOf(const Device& device) {
  Json json{{"index", device.index},
            {"name", device.name},
            {"capability", {device.capability.majorVersion, device.capability.minorVersion}},
            {"shared_bytes", device.sharedBytes},
            {"driver", device.driver}};
  if (device.multiprocessors > 0) json["multiprocessors"] = device.multiprocessors;
  return json;
}

Json jsonOf(const TimingResult& result) {
  if (!result) return {{"refused", result.error()}};
  Json json{{"cycles", rounded(result->cycles)}, {"spread", rounded(result->spread)}};
  if (result->latency) json["latency"] = rounded(*result->latency);
  if (result->busy) json["busy"] = true;
  if (result->isFromSources) json["from_sources"] = true;
  return json;
}

tl::expected<Request, BadKey> requestIn(const Parsed& json) {
  const auto* name = valueAt(json, "op").get_ptr<const std::string*>();
  const std::optional<Op> op = name == nullptr ? std::nullopt : opNamed(*name);
  if (!op) return unknownOp();

  const std::span<const int> widths = widthsOf(*op);
  const Parsed& given = valueAt(json, "bytes");
  const std::optional<int> bytes = given.is_null() && widths.size() == 1 ? widths[0] : wholeNumberIn(given);
  if (!bytes) return tl::unexpected(BadKey{"bytes", "\"bytes\" must be the bytes that each lane moves, such as 4"});
  return withLanes({.op = *op, .bytes = *bytes}, valueAt(json, "lanes")).and_then([&](const Request& request) {
    return withSources(request, json);
  });
}

void require(bool condition, const char* otherwise) {
  if (!condition) throw std::invalid_argument(otherwise);
}

int countIn(const Parsed& json) {
  if (const std::optional<int> count = wholeNumberIn(json)) return *count;
  throw std::invalid_argument("expected a whole number from 0");
}

Device deviceIn(const Parsed& json) {
  const Parsed& capability = json.at("capability");
  return {.index = countIn(json.at("index")),
          .name = lineOfTextIn(json.at("name")),
          .capability = {countIn(capability.at(0)), countIn(capability.at(1))},
          .sharedBytes = countIn(json.at("shared_bytes")),
          .driver = lineOfTextIn(json.at("driver")),
          .multiprocessors = json.contains("multiprocessors") ? countIn(json["multiprocessors"]) : 0};
}

TimingResult timingResultIn(const Parsed& json) {
  if (json.contains("refused")) return tl::unexpected(lineOfTextIn(json["refused"]));
  Timing timing{.cycles = cyclesIn(json.at("cycles"), 0),
                .spread = cyclesIn(json.at("spread"), 0),
                .busy = json.value("busy", false),
                .isFromSources = json.value("from_sources", false)};
  // A saved latency is relative to a baseline, so it may be negative.
  if (json.contains("latency")) timing.latency = cyclesIn(json["latency"], -mostCycles);
  return timing;
}

}  // namespace bankscope::protocol
