#include "explore/fix/pointer_expression.h"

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
    // In `(&t[r])[i][j]` the subscripts count other dimensions than they seem to.
    pointer_.lostRow |= pointer_.element && tokens_[span_.end].is("[");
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
    // In `(t + a)[b]` the sum makes a pointer, just as if a variable kept it.
    const bool continues = !subscripts_.empty() && subscripts_.back().dimension == dimension;
    if (continues) subscripts_.back().kept = true;
    const bool lastOfRowZero = dimension + 1 == rank_ && dimension > 0 && isZero(tokens_, pointer_.outer.back());
    const bool throughPointer = pointer_.cast || pointer_.indirect || subscripted.size() == 0 || tookAddress_;
    subscripts_.push_back({.dimension = dimension,
                           .index = index,
                           .outer = pointer_.outer,
                           .pointer = subscripted,
                           .cast = pointer_.cast,
                           .castType = pointer_.castType,
                           .indirect = pointer_.indirect || continues || tookAddress_,
                           .moved = pointer_.moved,
                           .flat = (pointer_.cast && dimension + 1 < rank_) || (lastOfRowZero && throughPointer)});
    pointer_.moved |= !isZero(tokens_, index);
  }

  /// `index` chooses the next dimension's row, unless the pointer `hadMoved` before it.
  void dereference(Span index, bool hadMoved) {
    pointer_.element = pointer_.cast || pointer_.outer.size() + 1 == rank_;
    if (pointer_.element) return;
    pointer_.lostRow |= hadMoved;
    pointer_.outer.push_back(index);
    pointer_.moved = false;
    tookAddress_ = false;
  }

  /// `*(t + r)` is `t[r]`.
  void takeStar() {
    const bool hasSum = !subscripts_.empty() && subscripts_.back().dimension == pointer_.outer.size();
    dereference(hasSum ? subscripts_.back().index : Span{}, hasSum ? subscripts_.back().moved : pointer_.moved);
  }

  /// `type` ends with its `*` or `&`.
  void castTo(Span type) {
    pointer_.cast = true;
    pointer_.castType = {type.begin, type.end - 1};
  }

  bool takeSubscript() {
    if (pointer_.element || !tokens_[span_.end].is("[")) return false;
    const Span index = tokens_.inside(span_.end);
    const bool hadMoved = pointer_.moved;
    addSubscript(index, span_);
    dereference(index, hadMoved);
    span_.end = index.end + 1;
    return true;
  }

  /// Finds the keyword of a cast such as `reinterpret_cast<...>(`, given its `(`.
  std::optional<int> castBefore(int bracket) const {
    const int keyword = nameBeforeArguments(tokens_, bracket);
    return tokens_[keyword].text.ends_with("_cast") && keyword < bracket - 1 ? std::optional(keyword) : std::nullopt;
  }

  /// An element is reinterpreted by a cast to a reference, and a pointer by one to `T*` or `T (*)[N]`.
  bool closesCast(int token) const {
    if (!tokens_[token].is(")")) return false;
    if (pointer_.element) return tokens_[token - 1].is("&");
    int last = token - 1;
    while (tokens_[last].is("]")) last = tokens_.partnerOf(last) - 1;
    return tokens_[last < token - 1 && tokens_[last].is(")") ? last - 1 : token - 1].is("*");
  }

  bool startsMacroBody(int token) const {
    const MacroDefinition* macro = macroAround(tokens_, token);
    return macro != nullptr && macro->body.begin == token;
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
      if (keyword && (!pointer_.element || tokens_[before - 2].is("&"))) castTo({*keyword + 2, before - 1});
      span_ = {keyword.value_or(before), span_.end + 1};
    } else if (tokens_[before].is("&") && isUnary(before)) {
      tookAddress_ |= pointer_.element;
      pointer_.element = false;
      span_.begin = before;
    } else if (!pointer_.element && tokens_[before].is("*")) {
      takeStar();
      span_.begin = before;
    } else if (closesCast(before)) {
      castTo(tokens_.inside(tokens_.partnerOf(before)));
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
  bool tookAddress_ = false;
  std::vector<Subscript> subscripts_;
};

}  // namespace

PointerExpression expressionAround(const Tokens& tokens, Span name, const Pointer& start, std::size_t rank) {
  return PointerExpressionParser(tokens, name, start, rank).parse();
}

}  // namespace bankscope::fixing
