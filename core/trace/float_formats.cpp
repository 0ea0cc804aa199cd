#include "trace/float_formats.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace bankscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr int biasOf(FloatFormat format) { return (1 << (format.exponentBits - 1)) - 1; }

/// Knuth's sum without error.
Unrounded exactSum(double a, double b) {
  const double sum = a + b;
  const double partOfB = sum - a;
  return {sum, (a - (sum - partOfB)) + (b - partOfB)};
}

/// Whether the rounding takes a number of this sign away from zero.
bool roundsOutward(Rounding rounding, bool negative) { return rounding == (negative ? Rounding::Down : Rounding::Up); }

double roundedToDouble(Unrounded value, Rounding rounding) {
  if (rounding == Rounding::Nearest || value.remainder == 0) return value.nearest;
  const bool negative = std::signbit(value.nearest);
  const bool liesOutward = std::signbit(value.remainder) == negative;
  if (liesOutward != roundsOutward(rounding, negative)) return value.nearest;
  return std::nextafter(value.nearest, std::copysign(infinity, value.remainder));
}

/// The bits of a finite number without its sign, in a format that is narrower than a double.
std::uint64_t encodeMagnitude(Unrounded value, FloatFormat format, Rounding rounding) {
  const bool negative = std::signbit(value.nearest);
  const int leastExponent = 1 - biasOf(format);
  const int exponent = value.nearest == 0 ? leastExponent : std::max(std::ilogb(value.nearest), leastExponent);
  // In units of the last place, the number is `whole + fraction`, and a little more or less by `excess`.
  const double units = std::ldexp(std::abs(value.nearest), format.fractionBits - exponent);
  const auto whole = static_cast<std::uint64_t>(units);
  const double fraction = units - static_cast<double>(whole);
  const double excess = negative ? -value.remainder : value.remainder;
  // Neighbouring numbers have neighbouring codes, so a carry into the exponent needs no care.
  std::uint64_t bits = (static_cast<std::uint64_t>(exponent - leastExponent) << format.fractionBits) + whole;
  const bool outward = roundsOutward(rounding, negative);
  if (rounding == Rounding::Nearest) {
    bits += fraction > 0.5 || (fraction == 0.5 && (excess > 0 || (excess == 0 && whole % 2 == 1)));
  } else if (outward) {
    bits += fraction > 0 || excess > 0;
  } else {
    bits -= fraction == 0 && excess < 0;
  }
  const std::uint64_t infinite = ((std::uint64_t{1} << format.exponentBits) - 1) << format.fractionBits;
  return std::min(bits, rounding == Rounding::Nearest || outward ? infinite : infinite - 1);
}

}  // namespace

std::optional<Unrounded> fusedMultiplyAdd(double a, double b, double c, Rounding rounding) {
  const double nearest = std::fma(a, b, c);
  if (!std::isfinite(a) || !std::isfinite(b) || !std::isfinite(c)) return Unrounded{nearest};
  const double product = a * b;
  const bool productIsHeld = a == 0 || b == 0 || (std::abs(product) > 0x1p-900 && std::abs(product) < 0x1p1000);
  if (!productIsHeld || std::abs(c) > 0x1p1000) {
    return rounding == Rounding::Nearest ? std::optional(Unrounded{nearest}) : std::nullopt;
  }
  // The error of a fused multiply-add, after Boldo and Muller.
  const Unrounded low = exactSum(c, std::fma(a, b, -product));
  const Unrounded high = exactSum(product, low.nearest);
  const double remainder = ((high.nearest - nearest) + high.remainder) + low.remainder;
  // An exact zero is negative when rounding down, unless both terms are positive.
  if (nearest == 0 && rounding == Rounding::Down) return Unrounded{-std::fma(-a, b, -c)};
  return Unrounded{nearest, remainder};
}

Unrounded unroundedInteger(std::uint64_t value, bool isSigned) {
  const double high = isSigned ? static_cast<std::int32_t>(value >> 32) : static_cast<double>(value >> 32);
  return exactSum(high * 0x1p32, static_cast<std::uint32_t>(value));
}

double decodeFloat(std::uint64_t bits, FloatFormat format) {
  if (format == doubleFormat) return std::bit_cast<double>(bits);
  if (format.exponentBits == floatFormat.exponentBits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits << (floatFormat.bits() - format.bits())));
  }
  const int largestExponent = (1 << format.exponentBits) - 1;
  const int exponent = static_cast<int>(bits >> format.fractionBits) & largestExponent;
  const std::uint64_t one = std::uint64_t{1} << format.fractionBits;
  const std::uint64_t fraction = bits & (one - 1);
  double magnitude = fraction == 0 ? infinity : std::numeric_limits<double>::quiet_NaN();
  if (exponent < largestExponent) {
    magnitude = std::ldexp(exponent == 0 ? fraction : one + fraction,
                           std::max(exponent, 1) - biasOf(format) - format.fractionBits);
  }
  return (bits >> (format.bits() - 1) & 1) != 0 ? -magnitude : magnitude;
}

std::uint64_t encodeFloat(Unrounded value, FloatFormat format, Rounding rounding) {
  if (format == doubleFormat) return std::bit_cast<std::uint64_t>(roundedToDouble(value, rounding));
  const std::uint64_t signBit = std::uint64_t{1} << (format.bits() - 1);
  // Every operation gives this one NaN.
  if (std::isnan(value.nearest)) return signBit - 1;
  if (format == floatFormat && rounding == Rounding::Nearest && value.remainder == 0) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(value.nearest));
  }
  const std::uint64_t sign = std::signbit(value.nearest) ? signBit : 0;
  if (std::isinf(value.nearest)) return sign | (signBit - (std::uint64_t{1} << format.fractionBits));
  return sign | encodeMagnitude(value, format, rounding);
}

double flushed(double value, FloatFormat format) {
  return std::abs(value) < std::ldexp(1, 1 - biasOf(format)) ? std::copysign(0, value) : value;
}

double roundedToInteger(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::TowardZero:
      return std::trunc(value);
    case Rounding::Down:
      return std::floor(value);
    case Rounding::Up:
      return std::ceil(value);
    default:
      return std::nearbyint(value);
  }
}

}  // namespace bankscope
