#pragma once

#include <cstdint>

#include "script/types/type.h"

namespace bankscope::script {

// How a scalar of each type is held in 64 bits: an integer extended by its sign, a real in its own format.

/// The lowest `count` bytes.
inline std::uint64_t byteMask(std::uint64_t count) {
  return count >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * count) - 1;
}

/// Cuts a result down to a type without a branch.
struct Width {
  explicit Width(const Type& type)
      : mask(byteMask(type.size)), sign(type.kind == TypeKind::Integer && type.isSigned ? mask / 2 + 1 : 0) {}
  std::uint64_t fit(std::uint64_t bits) const { return ((bits & mask) ^ sign) - sign; }

  std::uint64_t mask;
  std::uint64_t sign;
};

/// The low bits that a type holds, extended as values of that type are.
inline std::uint64_t fitted(std::uint64_t bits, const Type& type) { return Width(type).fit(bits); }

/// The number that the bits of any arithmetic type stand for, and back.
double realFrom(std::uint64_t bits, const Type& type);
std::uint64_t bitsOfReal(double value, const Type& type);

}  // namespace bankscope::script
