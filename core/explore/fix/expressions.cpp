#include "explore/fix/expressions.h"

#include <fmt/format.h>

#include "script/lex/literals.h"

namespace bankscope::fixing {
namespace {

/// Returns the value of a plain decimal number. A number with a base or a suffix is refused, since rewriting it would
/// lose those.
std::optional<std::int64_t> plainNumberOf(const script::Token& token) {
  const std::optional<script::NumberLiteral> number = script::numberSpelled(token.text);
  if (!number || std::to_string(number->integer) != token.text) return std::nullopt;
  return number->integer;
}

}  // namespace

bool isZero(const Tokens& tokens, Span expression) { return tokens.textOf(expression) == "0"; }

Span sumFrom(const Tokens& tokens, int begin) {
  const auto continues = [&](int token) {
    const script::Token& next = tokens[token];
    if (token >= tokens.size() || tokens.directiveOf(token) != tokens.directiveOf(begin)) return false;
    return next.kind != script::TokenKind::Punctuator ||
           isAnyOf(next, {"+", "-", "*", "/", "%", "(", "[", ".", "->", "::", "~", "!", "++", "--"});
  };
  Span sum{begin, begin};
  while (continues(sum.end)) sum.end = tokens.after(sum.end);
  return sum;
}

bool isSum(const Tokens& tokens, Span expression) { return sumFrom(tokens, expression.begin).end >= expression.end; }

bool endsInATerm(const Tokens& tokens, Span expression) {
  return expression.size() == 1 || (tokens[expression.end - 2].is("+") && isSum(tokens, expression));
}

bool isFactor(const Tokens& tokens, int token) {
  const int before = tokens[token - 1].is("(") && tokens[token + 1].is(")") ? token - 2 : token - 1;
  const int after = 2 * token - before;
  if (tokens[before].is("*") || tokens[after].is("*")) return true;
  // It also counts as a factor if it is the last term in a bracket that is multiplied: `y * (TILE + PAD)`.
  const int bracket = tokens.enclosing(token);
  return tokens[token - 1].is("+") && tokens[token + 1].is(")") &&
         (tokens[bracket - 1].is("*") || tokens[token + 2].is("*"));
}

bool isAssigning(const script::Token& token) {
  return isAnyOf(token, {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"});
}

bool hasSideEffects(const Tokens& tokens, Span expression) {
  for (int token = expression.begin; token < expression.end; ++token) {
    if (isAssigning(tokens[token]) || tokens[token].text.starts_with("atomic")) return true;
  }
  return false;
}

Span valueAfter(const Tokens& tokens, int equals) {
  Span value{equals + 1, equals + 1};
  while (value.end < tokens.size() && !isAnyOf(tokens[value.end], {";", ","}) && !tokens[value.end].closes()) {
    value.end = tokens.after(value.end);
  }
  return value;
}

int countOutsideBrackets(const Tokens& tokens, Span expression, std::string_view spelling) {
  int count = 0;
  for (int token = expression.begin; token < expression.end; token = tokens.after(token)) {
    if (tokens[token].is(spelling)) ++count;
  }
  return count;
}

int nameBeforeArguments(const Tokens& tokens, int bracket) {
  int token = bracket - 1;
  for (int depth = 0; token > 0 && (depth > 0 || isAnyOf(tokens[token], {">", ">>"})); --token) {
    if (isAnyOf(tokens[token], {">", ">>"})) depth += static_cast<int>(tokens[token].text.size());
    if (tokens[token].is("<")) --depth;
    if (tokens[token].is(";")) break;
  }
  return token;
}

Edits addingTo(const Tokens& tokens, Span expression, std::int64_t amount) {
  if (amount == 0) return {};
  const Span inner = tokens.withoutBrackets(expression);
  const SourceRange range = tokens.rangeOf(inner);
  const std::optional<std::int64_t> number = plainNumberOf(tokens[inner.end - 1]);
  if (number && endsInATerm(tokens, inner) && *number + amount >= 0) {
    if (*number + amount == 0 && inner.size() > 2) return {{tokens[inner.end - 3].range.end, range.end, ""}};
    return {replacing(tokens[inner.end - 1].range, std::to_string(*number + amount))};
  }
  const bool loose = !isSum(tokens, inner);
  // A macro's body may be expanded beside any operator, so the sum needs brackets.
  const bool bare = inner == expression && tokens.inDirective(inner.begin) && !tokens[inner.begin - 1].is("[");
  return {inserting(range.begin, std::string((loose ? 1 : 0) + (bare ? 1 : 0), '(')),
          inserting(range.end, fmt::format("{} {} {}{}", loose ? ")" : "", amount < 0 ? '-' : '+', std::abs(amount),
                                           bare ? ")" : ""))};
}

}  // namespace bankscope::fixing
