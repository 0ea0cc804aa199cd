#pragma once

#include <bit>
#include <cstdint>

#include "script/lex/operators.h"

namespace bankscope::script {

/// Kernels divide mostly by powers of two, and a processor divides slowly.
inline std::uint64_t smallQuotient(std::uint32_t a, std::uint32_t b) {
  return (b & (b - 1)) == 0 ? a >> std::countr_zero(b) : a / b;
}

/// One operation on 64-bit integers, with an answer for all operands: dividing by zero gives 0, and a shift by 64 or
/// more shifts every bit out, as a GPU's does.
[[gnu::always_inline]] inline std::uint64_t integerResult(Operator op, std::uint64_t a, std::uint64_t b,
                                                          bool isSigned) {
  const auto sa = static_cast<std::int64_t>(a);
  const auto sb = static_cast<std::int64_t>(b);
  switch (op) {
    case Operator::Multiply:
      return a * b;
    case Operator::Divide:
      if (b == 0) return 0;
      if (((a | b) >> 32) == 0) return smallQuotient(a, b);
      if (!isSigned) return a / b;
      return sb == -1 ? 0 - a : sa / sb;
    case Operator::Remainder:
      if (b == 0) return 0;
      if (((a | b) >> 32) == 0) return a - smallQuotient(a, b) * b;
      if (!isSigned) return a % b;
      return sb == -1 ? 0 : sa % sb;
    case Operator::Add:
      return a + b;
    case Operator::Subtract:
      return a - b;
    case Operator::ShiftLeft:
      return b < 64 ? a << b : 0;
    case Operator::ShiftRight:
      if (isSigned) return sa >> (b < 64 ? b : 63);
      return b < 64 ? a >> b : 0;
    case Operator::Less:
      return isSigned ? sa < sb : a < b;
    case Operator::Greater:
      return isSigned ? sa > sb : a > b;
    case Operator::LessEqual:
      return isSigned ? sa <= sb : a <= b;
    case Operator::GreaterEqual:
      return isSigned ? sa >= sb : a >= b;
    case Operator::Equal:
      return a == b;
    case Operator::NotEqual:
      return a != b;
    case Operator::And:
      return a & b;
    case Operator::Xor:
      return a ^ b;
    case Operator::Or:
      return a | b;
    case Operator::LogicalAnd:
      return a != 0 && b != 0;
    case Operator::LogicalOr:
      return a != 0 || b != 0;
    case Operator::None:
      break;
  }
  return b;
}

}  // namespace bankscope::script
