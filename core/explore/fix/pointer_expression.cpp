#include "explore/fix/pointer_expression.h"

#include <algorithm>
#include <optional>

#include "explore/fix/declarations.h"
#include "explore/fix/expressions.h"

namespace bankscope::fixing {
namespace {

/// Parses outwards from a name, taking one operator at a time in the order of precedence.
class PointerExpressionParser {
 public:
  PointerExpressionParser(const Tokens& tokens, Span name, Pointer start, std::size_t rank)
      : tokens_(tokens), rank_(rank), span_(name), pointer_(std::move(start)) {}

  PointerExpression parse() && {
    while (takeSubscript() || takePrefix() || takeSum()) {
    }
    pointer_.element |= tokens_[span_.end].is("->");
    return {span_, std::move(pointer_), std::move(subscripts_)};
  }

 private:
  void addSubscript(Span index, Span subscripted) {
    const std::size_t dimension = pointer_.outer.size();
    if (pointer_.moved && isZero(tokens_, index)) return;
    // In `(&t[r][0])[c]` the 0 only finds the start of the row, and `c` is the real subscript.
    if (!subscripts_.empty() && subscripts_.back().dimension == dimension &&
        isZero(tokens_, subscripts_.back().index) && subscripted.holds(subscripts_.back().index.begin)) {
      subscripts_.pop_back();
    }
    const bool lastOfRowZero = dimension + 1 == rank_ && dimension > 0 && isZero(tokens_, pointer_.outer.back());
    const bool throughPointer = pointer_.cast || pointer_.indirect || subscripted.size() == 0;
    subscripts_.push_back({.dimension = dimension,
                           .index = index,
                           .outer = pointer_.outer,
                           .pointer = subscripted,
                           .cast = pointer_.cast,
                           .indirect = pointer_.indirect,
                           .flat = (pointer_.cast && dimension + 1 < rank_) || (lastOfRowZero && throughPointer)});
    pointer_.moved |= !isZero(tokens_, index);
  }

  void dereference(Span index) {
    pointer_.element = pointer_.cast || pointer_.outer.size() + 1 == rank_;
    if (pointer_.element) return;
    pointer_.outer.push_back(index);
    pointer_.moved = false;
  }

  bool takeSubscript() {
    if (pointer_.element || !tokens_[span_.end].is("[")) return false;
    const Span index = tokens_.inside(span_.end);
    addSubscript(index, span_);
    dereference(index);
    span_.end = index.end + 1;
    return true;
  }

  /// Finds the keyword of a cast such as `reinterpret_cast<...>(`, given its `(`.
  std::optional<int> castBefore(int bracket) const {
    const int keyword = nameBeforeArguments(tokens_, bracket);
    return tokens_[keyword].text.ends_with("_cast") && keyword < bracket - 1 ? std::optional(keyword) : std::nullopt;
  }

  bool closesCast(int token) const { return tokens_[token].is(")") && tokens_[token - 1].is("*"); }

  bool startsMacroBody(int token) const {
    return std::ranges::any_of(tokens_.macros(),
                               [&](const MacroDefinition& macro) { return macro.body.begin == token; });
  }

  /// Whether an `&` takes an address, and is no bitwise and.
  bool isUnary(int token) const {
    const script::Token& before = tokens_[token - 1];
    const bool operand = isName(before) || before.kind == script::TokenKind::Number || isAnyOf(before, {"]", "}"});
    return !operand || startsMacroBody(token);
  }

  /// Takes in surrounding brackets, a cast, `&` or `*`.
  bool takePrefix() {
    const int before = span_.begin - 1;
    if (isAnyOf(tokens_[span_.end], {".", "->"}) || startsMacroBody(span_.begin)) return false;
    if (tokens_[before].is("(") && tokens_.partnerOf(before) == span_.end) {
      const std::optional<int> keyword = castBefore(before);
      const bool call = (isName(tokens_[before - 1]) || tokens_[before - 1].is(">")) && !startsMacroBody(before);
      if (call && !keyword) return false;
      pointer_.cast |= keyword.has_value();
      span_ = {keyword.value_or(before), span_.end + 1};
    } else if (tokens_[before].is("&") && isUnary(before)) {
      pointer_.element = false;
      span_.begin = before;
    } else if (!pointer_.element && tokens_[before].is("*")) {
      dereference({});
      span_.begin = before;
    } else if (!pointer_.element && closesCast(before)) {
      pointer_.cast = true;
      span_.begin = tokens_.partnerOf(before);
    } else {
      return false;
    }
    return true;
  }

  bool takeSum() {
    if (pointer_.element || !tokens_[span_.end].is("+")) return false;
    const Span sum = sumFrom(tokens_, span_.end + 1);
    addSubscript(sum, {});
    span_.end = sum.end;
    return true;
  }

  const Tokens& tokens_;
  std::size_t rank_;
  Span span_;
  Pointer pointer_;
  std::vector<Subscript> subscripts_;
};

}  // namespace

PointerExpression expressionAround(const Tokens& tokens, Span name, const Pointer& start, std::size_t rank) {
  return PointerExpressionParser(tokens, name, start, rank).parse();
}

}  // namespace bankscope::fixing
