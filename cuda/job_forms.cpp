#include "job_forms.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include <nlohmann/json.hpp>

#include "json_forms.h"

namespace bankscope::protocol {
namespace {

using Json = nlohmann::ordered_json;
using Parsed = nlohmann::json;

/// In the order of `ScalarType::Kind`.
constexpr std::array<std::string_view, 5> kindNames{"int", "uint", "bool", "float", "bfloat"};

std::uint64_t sizeIn(const Parsed& json) {
  require(json.is_number_unsigned(), "expected a whole number from 0");
  return json.get<std::uint64_t>();
}

std::uint32_t wordIn(const Parsed& json) { return static_cast<std::uint32_t>(countIn(json)); }

std::array<std::uint32_t, 3> shapeIn(const Parsed& json) {
  return {wordIn(json.at(0)), wordIn(json.at(1)), wordIn(json.at(2))};
}

Json jsonOfBuffer(const BufferJob& buffer) {
  Json json = buffer.variable.empty() ? Json{{"bytes", buffer.bytes}, {"origin", buffer.origin}}
                                      : Json{{"variable", buffer.variable}};
  if (buffer.data) json["data"] = *buffer.data;
  if (buffer.random) json["random"] = {kindNames[static_cast<std::size_t>(buffer.random->kind)], buffer.random->bytes};
  return json;
}

BufferJob bufferIn(const Parsed& json) {
  BufferJob buffer{.variable = json.value("variable", "")};
  if (buffer.variable.empty()) {
    buffer.bytes = sizeIn(json.at("bytes"));
    buffer.origin = sizeIn(json.at("origin"));
    require(buffer.origin < buffer.bytes, "a buffer's origin must lie inside it");
  }
  if (json.contains("data")) buffer.data = countIn(json["data"]);
  if (!json.contains("random")) return buffer;
  const auto* kind = std::ranges::find(kindNames, json["random"].at(0).get<std::string>());
  const std::uint32_t bytes = wordIn(json["random"].at(1));
  require(kind != kindNames.end() && std::has_single_bit(bytes) && bytes <= 8, "random values of no known type");
  buffer.random = {static_cast<ScalarType::Kind>(kind - kindNames.begin()), bytes};
  return buffer;
}

Json jsonOfKernel(const KernelJob& kernel) {
  Json json{{"code", kernel.code},
            {"symbol", kernel.symbol},
            {"grid", kernel.grid},
            {"block", kernel.block},
            {"dynamic_bytes", kernel.dynamicBytes},
            {"parameters", Json::array()},
            {"pointers", Json::array()}};
  for (const std::string& bytes : kernel.parameters) json["parameters"].push_back(hexOf(bytes));
  for (const PointerSlot& slot : kernel.pointers) json["pointers"].push_back({slot.place, slot.offset, slot.buffer});
  return json;
}

KernelJob kernelIn(const Parsed& json) {
  const auto slotIn = [](const Parsed& slot) {
    const auto [place, offset, buffer] = shapeIn(slot);
    return PointerSlot{place, offset, buffer};
  };
  return {.code = countIn(json.at("code")),
          .symbol = json.at("symbol").get<std::string>(),
          .grid = shapeIn(json.at("grid")),
          .block = shapeIn(json.at("block")),
          .dynamicBytes = wordIn(json.at("dynamic_bytes")),
          .parameters = listIn(json.at("parameters"), bytesIn),
          .pointers = listIn(json.at("pointers"), slotIn)};
}

double positiveIn(const Parsed& json) {
  const auto number = json.get<double>();
  require(number > 0 && number < 1e12, "expected a number above 0");
  return number;
}

Digests digestsIn(const Parsed& json) { return listIn(json, sizeIn); }

}  // namespace

std::string hexOf(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex(2 * bytes.size(), '0');
  for (char* digit = hex.data(); const unsigned char byte : bytes) {
    *digit++ = digits[byte >> 4];
    *digit++ = digits[byte & 15];
  }
  return hex;
}

std::string bytesIn(const Parsed& hex) {
  const auto& digits = hex.get_ref<const std::string&>();
  require(digits.size() % 2 == 0, "expected two hexadecimal digits a byte");
  std::string bytes(digits.size() / 2, '\0');
  for (const char* pair = digits.data(); char& byte : bytes) {
    unsigned value = 0;
    const char* end = std::from_chars(pair, pair + 2, value, 16).ptr;
    require(end == pair + 2, "expected two hexadecimal digits a byte");
    byte = static_cast<char>(value);
    pair = end;
  }
  return bytes;
}

Json jsonOf(const GridJob& job) {
  Json json{{"ask", "run"}, {"device", job.device}, {"fresh", job.isEachLaunchFresh}, {"buffers", Json::array()}};
  for (const BufferJob& buffer : job.buffers) json["buffers"].push_back(jsonOfBuffer(buffer));
  for (const KernelJob& kernel : job.kernels) json["kernels"].push_back(jsonOfKernel(kernel));
  return json;
}

GridJob gridJobIn(const Parsed& json) {
  GridJob job{.device = countIn(json.at("device")),
              .kernels = listIn(json.at("kernels"), kernelIn),
              .buffers = listIn(json.at("buffers"), bufferIn),
              .isEachLaunchFresh = json.value("fresh", false)};
  require(!job.kernels.empty(), "there is no kernel to run");
  for (const KernelJob& kernel : job.kernels) {
    for (const PointerSlot& slot : kernel.pointers) {
      require(slot.place < kernel.parameters.size() && slot.buffer < job.buffers.size() &&
                  std::size_t{slot.offset} + 8 <= kernel.parameters[slot.place].size(),
              "a pointer must lie inside a parameter, and name a buffer");
    }
  }
  return job;
}

Json jsonOf(const GridSamples& samples) {
  Json json{{"device", jsonOf(samples.device)}, {"megahertz", rounded(samples.megahertz)}, {"inputs", samples.inputs}};
  for (const KernelSamples& kernel : samples.kernels)
    json["kernels"].push_back({{"microseconds", kernel.microseconds}, {"outputs", kernel.outputs}});
  return json;
}

GridSamples gridSamplesIn(const Parsed& json) {
  GridSamples samples{deviceIn(json.at("device")), positiveIn(json.at("megahertz")), digestsIn(json.at("inputs"))};
  samples.kernels = listIn(json.at("kernels"), [&](const Parsed& each) {
    KernelSamples kernel{listIn(each.at("microseconds"), positiveIn), listIn(each.at("outputs"), digestsIn)};
    require(!kernel.microseconds.empty() && !kernel.outputs.empty(), "a kernel has no samples");
    for (const Digests& output : kernel.outputs) require(output.size() == samples.inputs.size(), "a digest is missing");
    return kernel;
  });
  return samples;
}

}  // namespace bankscope::protocol
