#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace bankscope {

/// The type of the numbers in a buffer, or of an atomic's operand.
struct ScalarType {
  enum class Kind : std::uint8_t { Signed, Unsigned, Bool, Float, Bfloat };

  Kind kind = Kind::Signed;
  std::uint32_t bytes = 4;

  bool isReal() const { return kind >= Kind::Float; }
  bool operator==(const ScalarType&) const = default;
};

/// "uint8_t", "float"
std::string nameOf(ScalarType type);
/// Takes a type as a demangler prints it, such as "unsigned char" or "float4". A vector gives its components' type.
std::optional<ScalarType> scalarTypeNamed(std::string_view name);

using Number = std::variant<std::int64_t, double>;

/// Converts as a GPU does. An integer wraps, and a real number is cut toward zero and saturates.
std::uint64_t bitsOf(Number number, ScalarType type);
Number numberIn(std::uint64_t bits, ScalarType type);

/// The largest number of an integer type, as far as an `int64_t` goes.
std::int64_t highestOf(ScalarType type);

}  // namespace bankscope
