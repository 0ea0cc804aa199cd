#include "script/preprocess/condition.h"

#include "script/lex/literals.h"
#include "script/lex/operators.h"
#include "script/values/scalar_ops.h"

namespace bankscope::script {
namespace {

/// Replaces each `defined(NAME)` with 0 or 1. That must happen before expansion, which would replace the name.
std::vector<Token> withDefinedAnswered(std::span<const Token> tokens, Macros& macros) {
  std::vector<Token> answered;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    answered.push_back(tokens[at]);
    if (!tokens[at].is("defined") || at + 1 == tokens.size()) continue;
    const bool bracketed = tokens[at + 1].is("(") && at + 3 < tokens.size();
    answered.back().text = macros.find(tokens[at + (bracketed ? 2 : 1)].text) != nullptr ? "1" : "0";
    answered.back().kind = TokenKind::Number;
    at += bracketed ? 3 : 1;
  }
  return answered;
}

class ConditionReader {
 public:
  explicit ConditionReader(std::span<const Token> tokens) : rest_(tokens) {}

  std::optional<bool> read() {
    const Number value = conditional();
    if (malformed_ || !rest_.empty()) return std::nullopt;
    return value.bits != 0;
  }

 private:
  struct Number {
    std::uint64_t bits = 0;
    bool isSigned = true;
  };

  Token take() {
    malformed_ |= rest_.empty();
    if (malformed_) return {};
    const Token token = rest_.front();
    rest_ = rest_.subspan(1);
    return token;
  }
  bool accept(std::string_view spelling) {
    return !malformed_ && !rest_.empty() && rest_.front().is(spelling) && take().is(spelling);
  }

  // conditional = binary ("?" conditional ":" conditional)?
  Number conditional() {
    const Scoped deeper(depth_, depth_ + 1);
    const Number condition = binary(1);
    if (!accept("?")) return condition;
    const Number ifTrue = conditional();
    malformed_ |= !accept(":");
    const Number ifFalse = conditional();
    return condition.bits != 0 ? ifTrue : ifFalse;
  }

  // binary = unary (OPERATOR unary)*
  Number binary(int lowest) {
    Number left = unary();
    while (!malformed_ && !rest_.empty()) {
      const std::optional<Operator> op = binaryOperatorSpelled(rest_.front().text);
      if (!op || precedenceOf(*op) < lowest) break;
      take();
      const Number right = binary(precedenceOf(*op) + 1);
      const bool isSigned = left.isSigned && (right.isSigned || isShift(*op));
      left = {integerResult(*op, left.bits, right.bits, isSigned), isSigned || isComparison(*op)};
    }
    return left;
  }

  // unary = ("!" | "~" | "-" | "+") unary | "(" conditional ")" | NUMBER | CHARACTER | NAME ("(" ... ")")?
  Number unary() {
    const Scoped deeper(depth_, depth_ + 1);
    malformed_ |= depth_ > limits::nesting;
    const Token token = take();
    if (token.isIdentifier()) return name(token);
    if (token.kind == TokenKind::Character) return {static_cast<unsigned char>(unquoted(token.text)[0])};
    if (token.is("(")) {
      const Number inner = conditional();
      malformed_ |= !accept(")");
      return inner;
    }
    if (token.is("!")) return {static_cast<std::uint64_t>(unary().bits == 0)};
    if (token.is("+")) return unary();
    if (token.is("-") || token.is("~")) {
      const Number operand = unary();
      return {token.is("-") ? 0 - operand.bits : ~operand.bits, operand.isSigned};
    }
    const auto number = token.kind == TokenKind::Number ? numberSpelled(token.text) : std::nullopt;
    malformed_ |= !number || number->isReal;
    return number ? Number{number->integer, !number->isUnsigned} : Number{};
  }

  /// A name that is not a macro counts as 0. So does a call of one, such as `__has_include(...)`.
  Number name(const Token& token) {
    for (int depth = accept("(") ? 1 : 0; depth > 0 && !malformed_;) {
      const Token inner = take();
      depth += static_cast<int>(inner.is("(")) - static_cast<int>(inner.is(")"));
    }
    return {static_cast<std::uint64_t>(token.is("true"))};
  }

  std::span<const Token> rest_;
  int depth_ = 0;
  bool malformed_ = false;
};

}  // namespace

std::optional<bool> conditionHolds(std::span<const Token> condition, Macros& macros) {
  std::vector<Token> expanded;
  macros.expand(withDefinedAnswered(condition, macros), expanded, /*inCondition=*/true);
  return ConditionReader(withDefinedAnswered(expanded, macros)).read();
}

}  // namespace bankscope::script
