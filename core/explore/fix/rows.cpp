#include "explore/fix/rows.h"

#include <algorithm>

#include <fmt/format.h>

#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/expressions.h"
#include "script/lex/literals.h"

namespace bankscope::fixing {
namespace {

/// A row of `W + PAD` elements is as well known by `W`, and by whatever starts the value of `W`.
RowLength rowLengthOf(const FixContext& context, const Target& target, Span extent) {
  const Tokens& tokens = context.tokens;
  RowLength length{.least = target.shape.extents.back()};
  for (const ConstantOutline& constant : context.analysis.outline.constants) {
    if (std::cmp_equal(constant.value, length.least)) length.names.insert(constant.name);
  }
  for (std::set<int> seen; extent.size() > 0;) {
    const Span sum = tokens.withoutBrackets(extent);
    if (sum.size() > 1 && !isAnyOf(tokens[sum.begin + 1], {"+", "-"})) break;
    length.names.insert(tokens[sum.begin].text);
    const std::optional<int> declaration = isName(tokens[sum.begin]) ? declarationOf(tokens, sum.begin) : std::nullopt;
    if (!declaration || !seen.insert(*declaration).second) break;
    extent = valueOf(tokens, *declaration).value_or(Span{});
  }
  return length;
}

/// Whether an index adds an argument of the kernel or the block's index, and takes no remainder that would bound it.
bool growsWithLaunch(const Tokens& tokens, Span index) {
  if (!tokens.find("%", index).empty() || !tokens.find("&", index).empty()) return false;
  for (int token = index.begin; token < index.end; ++token) {
    if (tokens[token].is("blockIdx")) return true;
    const std::optional<int> declaration = isName(tokens[token]) ? declarationOf(tokens, token) : std::nullopt;
    if (!declaration || !tokens[tokens.enclosing(*declaration)].is("(") || valueOf(tokens, *declaration)) continue;
    int start = tokens.enclosing(*declaration);
    while (start > 0 && !isAnyOf(tokens[start], {"__global__", ";", "}"})) --start;
    if (tokens[start].is("__global__")) return true;
  }
  return false;
}

/// Whether the operand at this token is a divisor or a bound, or is itself divided or lessened.
bool isMadeSmaller(const Tokens& tokens, int token) {
  return isAnyOf(tokens[token - 1], {"%", "/", "&", "<", "."}) ||
         isAnyOf(tokens[tokens.after(token)], {"%", "/", "&", "-", ">>"});
}

bool spellsRowLength(const script::Token& token, const RowLength& length) {
  const std::optional<script::NumberLiteral> number = script::numberSpelled(token.text);
  return length.names.contains(token.text) || (number && number->integer >= length.least);
}

/// Adds the values that a variable is given. Returns false if they are so many that it may hold anything.
bool addValues(const Tokens& tokens, int declaration, std::vector<Span>& values) {
  constexpr std::size_t mostChanges = 32;
  values.push_back(valueOf(tokens, declaration).value_or(Span{}));
  // A loop's counter may take long steps, but its bound keeps it in the row.
  if (tokens[tokens.enclosing(declaration) - 1].is("for")) return true;
  const std::span<const int> changes = changesOf(tokens, declaration);
  if (changes.size() > mostChanges) return false;
  for (const int change : changes) values.push_back(valueAfter(tokens, change + 1));
  return true;
}

}  // namespace

bool stepsByRows(const Tokens& tokens, Span expression, const RowLength& length) {
  std::set<int> seen;
  for (std::vector<Span> waiting{expression}; !waiting.empty();) {
    const Span span = waiting.back();
    waiting.pop_back();
    for (int token = span.begin; token < span.end; token = tokens.after(token)) {
      if (isMadeSmaller(tokens, token)) continue;
      if (spellsRowLength(tokens[token], length)) return true;
      if (tokens[token].is("(")) waiting.push_back(tokens.inside(token));
      const std::optional<int> declaration = isName(tokens[token]) ? declarationOf(tokens, token) : std::nullopt;
      if (!declaration || !seen.insert(*declaration).second) continue;
      if (seen.size() > mostDefinitionsBehindIndex || !addValues(tokens, *declaration, waiting)) return true;
    }
  }
  return false;
}

std::optional<std::string> whyRowsMayBeCrossed(const FixContext& context, const Target& target, const Uses& uses) {
  if (target.shape.extents.size() < 2 || uses.declarators.empty()) return std::nullopt;
  const Tokens& tokens = context.tokens;
  const RowLength length =
      rowLengthOf(context, target, (uses.carvedExtents.empty() ? uses.declarators.front() : uses.carvedExtents).back());
  const auto at = [&](int token) {
    return fmt::format("in another launch, line {} may go on from one of its rows into the next", tokens.lineOf(token));
  };
  for (const Subscript& subscript : uses.subscripts) {
    const bool throughPointer = subscript.indirect || subscript.pointer.size() == 0;
    if (subscript.dimension == target.shape.last() && !subscript.flat && throughPointer &&
        (stepsByRows(tokens, subscript.index, length) || growsWithLaunch(tokens, subscript.index)) &&
        isUnproved(context, subscript))
      return at(subscript.index.begin);
  }
  for (const auto& [pointer, amount, isFactor, isAdded] : uses.strides) {
    if (isAdded && growsWithLaunch(tokens, amount)) return at(pointer);
    if (stepsByRows(tokens, amount, length) &&
        (isFactor || isConditionalOnLaunch(context, pointer) || !context.leadsToAccess(pointer).value_or(false)))
      return at(pointer);
  }
  return std::nullopt;
}

std::optional<std::string> whyAddressMayMove(const Tokens& tokens, const Uses& uses) {
  for (const Span offset : uses.addressOffsets) {
    if (growsWithLaunch(tokens, offset))
      return fmt::format("line {} moves an address in it by an amount that the launch gives",
                         tokens.lineOf(offset.begin));
  }
  return std::nullopt;
}

bool mayReachFurther(const FixContext& context, const Target& target, const Uses& uses) {
  const Tokens& tokens = context.tokens;
  std::set<std::string_view> ran;
  for (const Subscript& subscript : uses.subscripts) {
    if (!subscript.unexecuted && subscript.dimension == target.shape.last()) ran.insert(tokens.textOf(subscript.index));
  }
  return std::ranges::any_of(uses.subscripts, [&](const Subscript& subscript) {
    if (subscript.dimension != target.shape.last() || isZero(tokens, subscript.index)) return false;
    return !ran.contains(tokens.textOf(subscript.index)) || growsWithLaunch(tokens, subscript.index);
  });
}

}  // namespace bankscope::fixing
