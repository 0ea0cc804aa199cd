#pragma once

#include <algorithm>
#include <array>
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
  /// Stands for plain `=`, where `+=` has `Add`.
  None,
};

/// Both tables are in the order of `Operator`.
inline constexpr std::array<std::string_view, 18> operatorSpellings{
    "*", "/", "%", "+", "-", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||"};
inline constexpr std::array<int, operatorSpellings.size()> operatorPrecedences{10, 10, 10, 9, 9, 8, 8, 7, 7,
                                                                               7,  7,  6,  6, 5, 4, 3, 2, 1};

inline std::optional<Operator> binaryOperatorSpelled(std::string_view text) {
  const auto* found = std::ranges::find(operatorSpellings, text);
  if (found == operatorSpellings.end()) return std::nullopt;
  return static_cast<Operator>(found - operatorSpellings.begin());
}

inline std::string_view spellingOf(Operator op) {
  return op == Operator::None ? "" : operatorSpellings[static_cast<std::size_t>(op)];
}

/// `||` has precedence 1, and operators that bind more tightly have higher numbers.
inline int precedenceOf(Operator op) { return operatorPrecedences[static_cast<std::size_t>(op)]; }

inline bool isComparison(Operator op) { return op >= Operator::Less && op <= Operator::NotEqual; }
inline bool isShift(Operator op) { return op == Operator::ShiftLeft || op == Operator::ShiftRight; }

}  // namespace bankscope::script
