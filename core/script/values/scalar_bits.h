#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "script/types/type.h"

namespace bankscope::script {

// Every scalar is held in 64 bits. A signed integer is sign-extended, an unsigned one is zero-extended, and a `float`
// or `double` keeps its own bit pattern.

/// A mask of the lowest `count` bytes.
inline std::uint64_t byteMask(std::uint64_t count) {
  return count >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * count) - 1;
}

/// Truncates a 64-bit result to a type and extends it again, without a branch.
struct Width {
  explicit Width(const Type& type)
      : mask(byteMask(type.size)), sign(type.kind == TypeKind::Integer && type.isSigned ? mask / 2 + 1 : 0) {}
  std::uint64_t fit(std::uint64_t bits) const { return ((bits & mask) ^ sign) - sign; }

  std::uint64_t mask;
  std::uint64_t sign;
};

/// The bits as a value of that type holds them.
inline std::uint64_t fitted(std::uint64_t bits, const Type& type) { return Width(type).fit(bits); }

/// These convert between the bits of any arithmetic type and the number that they stand for.
inline double realFrom(std::uint64_t bits, const Type& type) {
  if (type.kind != TypeKind::Real)
    return type.isSigned ? static_cast<double>(static_cast<std::int64_t>(bits)) : static_cast<double>(bits);
  return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

inline std::uint64_t bitsOfReal(double value, const Type& type) {
  if (type.kind == TypeKind::Real) {
    return type.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                          : std::bit_cast<std::uint64_t>(value);
  }
  if (type.kind == TypeKind::Bool) return value != 0;
  // On a GPU, a conversion to an integer saturates, and NaN gives 0.
  const Width width(type);
  const double beyond = std::ldexp(1.0, static_cast<int>(8 * type.size) - (type.isSigned ? 1 : 0));
  if (value >= beyond) return width.mask - width.sign;
  if (std::isnan(value) || value <= (type.isSigned ? -beyond : 0)) return std::isnan(value) ? 0 : width.fit(width.sign);
  return type.isSigned ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
}

}  // namespace bankscope::script
