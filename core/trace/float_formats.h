#pragma once

#include <cstdint>
#include <optional>

// Floating-point numbers as a GPU stores and rounds them. Nothing here touches the CPU's rounding mode.

namespace bankscope {

struct FloatFormat {
  int exponentBits = 0;
  int fractionBits = 0;

  constexpr int bits() const { return 1 + exponentBits + fractionBits; }
  bool operator==(const FloatFormat&) const = default;
};

inline constexpr FloatFormat halfFormat{5, 10};
inline constexpr FloatFormat bfloatFormat{8, 7};
inline constexpr FloatFormat floatFormat{8, 23};
inline constexpr FloatFormat doubleFormat{11, 52};

enum class Rounding : std::uint8_t { Nearest, TowardZero, Down, Up };

/// A real number, as the nearest double and what that leaves out. Only the sign of the remainder is relied on.
struct Unrounded {
  double nearest = 0;
  double remainder = 0;
};

/// `a * b + c`. There is no result if the remainder cannot be had, which takes doubles near the ends of their range.
std::optional<Unrounded> fusedMultiplyAdd(double a, double b, double c, Rounding rounding);
Unrounded unroundedInteger(std::uint64_t value, bool isSigned);

/// Reads the lowest bits.
double decodeFloat(std::uint64_t bits, FloatFormat format);
std::uint64_t encodeFloat(Unrounded value, FloatFormat format, Rounding rounding = Rounding::Nearest);

/// Zero of the same sign, if the value is subnormal in that format.
double flushed(double value, FloatFormat format);
double roundedToInteger(double value, Rounding rounding);

}  // namespace bankscope
