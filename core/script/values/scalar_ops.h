#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "script/lex/operators.h"
#include "script/values/scalar_bits.h"

namespace bankscope::script {

inline std::uint64_t quotient(std::uint64_t a, std::uint64_t b, bool isSigned) {
  if (b == 0) return 0;
  // Division is slow, and kernels mostly divide small numbers by powers of two. So those get a fast path.
  if (((a | b) >> 32) == 0)
    return (b & (b - 1)) == 0 ? a >> std::countr_zero(b)
                              : static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b);
  if (!isSigned) return a / b;
  return b + 1 == 0 ? 0 - a : static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b);
}

inline std::uint64_t rightShifted(std::uint64_t a, std::uint64_t b, bool isSigned) {
  if (isSigned) return static_cast<std::int64_t>(a) >> std::min<std::uint64_t>(b, 63);
  return b < 64 ? a >> b : 0;
}

inline bool isLess(std::uint64_t a, std::uint64_t b, bool isSigned) {
  return isSigned ? static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b) : a < b;
}

/// One operation on 64-bit integers, defined for all operands. Dividing by zero gives 0, and a shift by 64 or more
/// shifts every bit out, as it does on a GPU.
[[gnu::always_inline]] inline std::uint64_t integerResult(Operator op, std::uint64_t a, std::uint64_t b,
                                                          bool isSigned) {
  switch (op) {
    case Operator::Multiply:
      return a * b;
    case Operator::Divide:
      return quotient(a, b, isSigned);
    case Operator::Remainder:
      return a - quotient(a, b, isSigned) * b;
    case Operator::Add:
      return a + b;
    case Operator::Subtract:
      return a - b;
    case Operator::ShiftLeft:
      return b < 64 ? a << b : 0;
    case Operator::ShiftRight:
      return rightShifted(a, b, isSigned);
    case Operator::Less:
      return isLess(a, b, isSigned);
    case Operator::Greater:
      return isLess(b, a, isSigned);
    case Operator::LessEqual:
      return !isLess(b, a, isSigned);
    case Operator::GreaterEqual:
      return !isLess(a, b, isSigned);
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

inline bool isOnlyForIntegers(Operator op) {
  return op == Operator::Remainder || isShift(op) || op == Operator::And || op == Operator::Xor || op == Operator::Or;
}

inline std::uint64_t realResult(Operator op, double a, double b, const Type& type) {
  switch (op) {
    case Operator::Add:
      return bitsOfReal(a + b, type);
    case Operator::Subtract:
      return bitsOfReal(a - b, type);
    case Operator::Multiply:
      return bitsOfReal(a * b, type);
    case Operator::Divide:
      return bitsOfReal(a / b, type);
    case Operator::Less:
      return a < b;
    case Operator::Greater:
      return a > b;
    case Operator::LessEqual:
      return a <= b;
    case Operator::GreaterEqual:
      return a >= b;
    case Operator::Equal:
      return a == b;
    default:
      return a != b;
  }
}

}  // namespace bankscope::script
