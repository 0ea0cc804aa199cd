#include "trace/scalar.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "trace/float_formats.h"

namespace bankscope {
namespace {

using ScalarKind = ScalarType::Kind;

FloatFormat formatOf(ScalarType type) {
  if (type.kind == ScalarKind::Bfloat) return bfloatFormat;
  if (type.bytes == 2) return halfFormat;
  return type.bytes == 4 ? floatFormat : doubleFormat;
}

std::uint64_t maskOf(ScalarType type) { return ~std::uint64_t{0} >> (64 - 8 * type.bytes); }

std::int64_t truncated(double real, ScalarType type) {
  const std::int64_t highest = highestOf(type);
  const std::int64_t lowest = type.kind == ScalarKind::Signed ? -highest - 1 : 0;
  if (std::isnan(real)) return 0;
  if (real >= static_cast<double>(highest)) return highest;
  return real <= static_cast<double>(lowest) ? lowest : static_cast<std::int64_t>(real);
}

}  // namespace

std::string nameOf(ScalarType type) {
  if (type.kind == ScalarKind::Bool) return "bool";
  if (type.kind == ScalarKind::Bfloat) return "__nv_bfloat16";
  if (!type.isReal()) return fmt::format("{}int{}_t", type.kind == ScalarKind::Unsigned ? "u" : "", 8 * type.bytes);
  if (type.bytes == 2) return "half";
  return type.bytes == 4 ? "float" : "double";
}

std::optional<ScalarType> scalarTypeNamed(std::string_view name) {
  using enum ScalarType::Kind;
  using Entry = std::pair<std::string_view, ScalarType>;
  constexpr auto entries = std::to_array<Entry>({{"bool", {Bool, 1}},
                                                 {"char", {Signed, 1}},
                                                 {"signed char", {Signed, 1}},
                                                 {"short", {Signed, 2}},
                                                 {"int", {Signed, 4}},
                                                 {"long", {Signed, 8}},
                                                 {"long long", {Signed, 8}},
                                                 {"longlong", {Signed, 8}},
                                                 {"__half", {Float, 2}},
                                                 {"__nv_bfloat16", {Bfloat, 2}},
                                                 {"float", {Float, 4}},
                                                 {"double", {Float, 8}}});
  if (!name.empty() && name.back() >= '1' && name.back() <= '4') name.remove_suffix(1);
  const bool isUnsigned = name.starts_with('u');
  if (isUnsigned) name.remove_prefix(name.starts_with("unsigned ") ? 9 : 1);
  const auto* found = std::ranges::find(entries, name, &Entry::first);
  if (found == entries.end()) return std::nullopt;
  return isUnsigned ? ScalarType{Unsigned, found->second.bytes} : found->second;
}

std::uint64_t bitsOf(Number number, ScalarType type) {
  const auto* integer = std::get_if<std::int64_t>(&number);
  if (integer != nullptr && type.kind <= ScalarKind::Unsigned) return *integer & maskOf(type);
  const double real = integer != nullptr ? static_cast<double>(*integer) : std::get<double>(number);
  if (type.kind == ScalarKind::Bool) return real != 0 ? 1 : 0;
  if (!type.isReal()) return truncated(real, type) & maskOf(type);
  return type.bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(real)) : encodeFloat({real}, formatOf(type));
}

Number numberIn(std::uint64_t bits, ScalarType type) {
  if (type.isReal()) return decodeFloat(bits, formatOf(type));
  const std::uint64_t sign = type.kind == ScalarKind::Signed ? maskOf(type) / 2 + 1 : 0;
  return static_cast<std::int64_t>(((bits & maskOf(type)) ^ sign) - sign);
}

std::int64_t highestOf(ScalarType type) {
  if (type.kind == ScalarKind::Bool) return 1;
  return static_cast<std::int64_t>(maskOf(type) >> (type.kind == ScalarKind::Signed || type.bytes == 8 ? 1 : 0));
}

}  // namespace bankscope
