#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace bankscope::script {

enum class Operator : std::uint8_t {
  Multiply,
  Divide,
  Remainder,
  Add,
  Subtract,
  ShiftLeft,
  ShiftRight,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
  And,
  Xor,
  Or,
  LogicalAnd,
  LogicalOr,
  /// Of a plain assignment.
  None,
};

std::optional<Operator> binaryOperatorSpelled(std::string_view text);
std::string_view spellingOf(Operator op);
/// From 1, for `||`, upwards.
int precedenceOf(Operator op);

inline bool isComparison(Operator op) { return op >= Operator::Less && op <= Operator::NotEqual; }
inline bool isShift(Operator op) { return op == Operator::ShiftLeft || op == Operator::ShiftRight; }

}  // namespace bankscope::script
