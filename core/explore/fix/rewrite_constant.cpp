#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/expressions.h"
#include "explore/fix/rewrite.h"
#include "explore/fix/rows.h"

namespace bankscope::fixing {
namespace {

bool bearsOnLayoutOnly(const FixContext& context, int token) {
  const Tokens& tokens = context.tokens;
  if (context.layouts().holdsToken[token] || isAnyOf(tokens[token - 1], {"ifndef", "ifdef"})) return true;
  int bracket = tokens.enclosing(token);
  while (tokens[bracket].is("(") && tokens.enclosing(bracket) != Tokens::none) bracket = tokens.enclosing(bracket);
  return tokens.inDirective(token) && isAnyOf(tokens[bracket - 1], {"slider", "dynamic_smem"});
}

/// Whether a declared name, among these tokens, only ever multiplies a row's number, directly or through other names.
bool onlyScalesRows(const Tokens& tokens, const std::vector<int>& behind, int declaration) {
  std::set<int> seen{declaration};
  for (std::vector<int> waiting{declaration}; !waiting.empty();) {
    const std::string_view name = tokens[waiting.back()].text;
    waiting.pop_back();
    for (const int token : behind) {
      if (!tokens[token].is(name) || declaresName(tokens, token) || isFactor(tokens, token)) continue;
      const std::optional<int> dependent = definitionAround(tokens, token);
      if (!dependent || !valueOf(tokens, *dependent)) return false;
      const auto isUse = [&](int other) { return tokens[other].is(tokens[*dependent].text); };
      if (std::ranges::none_of(behind, isUse)) return false;
      if (seen.insert(*dependent).second) waiting.push_back(*dependent);
    }
  }
  return true;
}

/// The proof does not cover an index that did not run, or that another launch changes. There the constant may set the
/// length of a row, but must not choose a column, as in `s[t][W - 1]`. And where it sets that length, every index
/// that counts through the rows must follow it.
bool mayMisplaceElements(const FixContext& context, const FixContext::ArrayUses& array, int declaration,
                         std::int64_t amount) {
  const Tokens& tokens = context.tokens;
  const auto& [target, uses] = array;
  const auto isConstant = [&](int token) { return tokens[token].is(tokens[declaration].text); };
  const std::vector<Span> extents = uses.declarators.empty() ? std::vector<Span>(1) : uses.declarators.front();
  const bool holdsRows = extents.size() == 1 || countOutsideBrackets(tokens, extents.back(), "*") > 0;
  const auto known =
      std::ranges::find(context.analysis.outline.constants, tokens[declaration].text, &ConstantOutline::name);
  const bool isKnown = known != context.analysis.outline.constants.end() && known->value > 2;
  const RowLength length{.least = isKnown ? static_cast<std::uint64_t>(known->value) : warpLanes};

  bool affected = std::ranges::any_of(tokensBehind(tokens, extents), isConstant);
  bool anyUnproved = false;
  bool allFollow = true;
  for (const Subscript& subscript : uses.subscripts) {
    const std::optional<std::vector<int>> behind = tokensBehindIndex(tokens, subscript.index);
    if (!behind) return true;
    const bool follows = std::ranges::any_of(*behind, isConstant);
    const bool countsRows = subscript.flat || (holdsRows && subscript.dimension == target.shape.last());
    affected |= follows;
    if ((!follows && !countsRows) || isZero(tokens, subscript.index)) continue;
    const bool unproved = isUnproved(context, subscript);
    if (follows && unproved && !(countsRows && onlyScalesRows(tokens, *behind, declaration))) return true;
    anyUnproved |= unproved;
    allFollow &= follows || (subscript.moved && !stepsByRows(tokens, subscript.index, length));
  }
  const bool misaligns = amount * target.shape.elementBytes % uses.castBytes != 0;
  return affected &&
         ((anyUnproved && !allFollow) || misaligns || (amount < 0 && mayReachFurther(context, target, uses)));
}

/// Finds the arm of a `?:` that gives a constant its value, if the arms are plain numbers. The other arm is for
/// another configuration, and stays.
std::optional<Span> chosenArmOf(const FixContext& context, int declaration, Span value) {
  const Tokens& tokens = context.tokens;
  const Span choice = tokens.withoutBrackets(value);
  const std::vector<ConstantOutline>& constants = context.analysis.outline.constants;
  const auto constant = std::ranges::find(constants, tokens[declaration].text, &ConstantOutline::name);
  if (choice.size() < 5 || !tokens[choice.end - 4].is("?") || constant == constants.end()) return std::nullopt;
  const std::vector<int> arms = tokens.find(std::to_string(constant->value), {choice.end - 3, choice.end});
  return arms.size() == 1 ? std::optional(Span{arms.front(), arms.front() + 1}) : std::nullopt;
}

}  // namespace

bool canBeShortened(const FixContext& context, Span expression, std::int64_t by) {
  const Tokens& tokens = context.tokens;
  const Span sum = tokens.withoutBrackets(expression);
  const bool endsInPad = endsInATerm(tokens, sum) && tokens[sum.end - 1].is(std::to_string(by));
  return endsInPad || (tokens.find("?", sum).empty() && !dependsOnLaunch(context, sum) && !isOverridden(context, sum));
}

bool affectsOnlyLayout(const FixContext& context, int declaration) {
  const Tokens& tokens = context.tokens;
  std::set<int> seen{declaration};
  for (std::vector<int> waiting{declaration}; !waiting.empty();) {
    const int name = waiting.back();
    waiting.pop_back();
    const Span scope = !tokens.inDirective(name) ? scopeAround(tokens, name) : tokens.all();
    for (const int token : tokens.find(tokens[name].text)) {
      const bool sees = scope.holds(token) || tokens.inDirective(token);
      if (token == name || !sees || isAnyOf(tokens[token - 1], {".", "->"}) || bearsOnLayoutOnly(context, token))
        continue;
      const std::optional<int> dependent = definitionAround(tokens, token);
      if (!dependent) return false;
      if (seen.insert(*dependent).second) waiting.push_back(*dependent);
    }
  }
  return !context.includesMention(tokens[declaration].text);
}

std::optional<Rewrite> addingToConstant(const FixContext& context, int declaration, std::int64_t amount) {
  const Tokens& tokens = context.tokens;
  const std::optional<Span> value = valueOf(tokens, declaration);
  const auto isIt = [&](const Definition& definition) { return tokens[declaration].is(definition.name); };
  if (std::ranges::any_of(context.analyzer.options.definitions, isIt)) return std::nullopt;
  if (!value || value->size() == 0 || !affectsOnlyLayout(context, declaration)) return std::nullopt;
  const auto isAtRisk = [&](const FixContext::ArrayUses& array) {
    return mayMisplaceElements(context, array, declaration, amount);
  };
  if (std::ranges::any_of(context.layouts().arrays, isAtRisk)) return std::nullopt;
  if (std::optional<Rewrite> inner = addingThroughConstant(context, *value, amount, declaration)) return inner;

  const Span changed = chosenArmOf(context, declaration, *value).value_or(*value);
  if (amount < 0 && changed == *value && !canBeShortened(context, *value, -amount)) return std::nullopt;
  Edits edits = addingTo(tokens, changed, amount);
  const SourceRange range = tokens.rangeOf(*value);
  const std::string head = applyEdits(tokens.text().substr(0, range.end), edits);
  return Rewrite{std::move(edits), fmt::format("{} = {}", tokens[declaration].text, head.substr(range.begin))};
}

std::optional<Rewrite> addingThroughConstant(const FixContext& context, Span expression, std::int64_t amount,
                                             int before) {
  const Tokens& tokens = context.tokens;
  const Span inner = tokens.withoutBrackets(expression);
  if (!isName(tokens[inner.end - 1]) || !endsInATerm(tokens, inner)) return std::nullopt;
  const std::optional<int> declaration = declarationOf(tokens, inner.end - 1);
  return declaration && *declaration < before ? addingToConstant(context, *declaration, amount) : std::nullopt;
}

}  // namespace bankscope::fixing
