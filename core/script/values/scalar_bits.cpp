#include "script/values/scalar_bits.h"

#include <bit>
#include <cmath>

namespace bankscope::script {

double realFrom(std::uint64_t bits, const Type& type) {
  if (type.kind != TypeKind::Real)
    return type.isSigned ? static_cast<double>(static_cast<std::int64_t>(bits)) : static_cast<double>(bits);
  return type.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::uint64_t bitsOfReal(double value, const Type& type) {
  if (type.kind == TypeKind::Real) {
    return type.size == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                          : std::bit_cast<std::uint64_t>(value);
  }
  if (type.kind == TypeKind::Bool) return value != 0;
  // A GPU saturates.
  const Width width(type);
  const double beyond = std::ldexp(1.0, static_cast<int>(8 * type.size) - (type.isSigned ? 1 : 0));
  if (value >= beyond) return width.mask - width.sign;
  if (std::isnan(value) || value <= (type.isSigned ? -beyond : 0)) return std::isnan(value) ? 0 : width.fit(width.sign);
  return type.isSigned ? static_cast<std::int64_t>(value) : static_cast<std::uint64_t>(value);
}

}  // namespace bankscope::script
