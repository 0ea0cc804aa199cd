#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "explore/fix/declarations.h"
#include "explore/fix/dependence.h"
#include "explore/fix/expressions.h"
#include "explore/fix/rewrite.h"

namespace bankscope::fixing {
namespace {

bool bearsOnLayoutOnly(const FixContext& context, int token) {
  const Tokens& tokens = context.tokens;
  const auto holds = [&](Span span) { return span.holds(token); };
  if (std::ranges::any_of(context.layoutSpans, holds) || isAnyOf(tokens[token - 1], {"ifndef", "ifdef"})) return true;
  int bracket = tokens.enclosing(token);
  while (tokens[bracket].is("(") && tokens.enclosing(bracket) != Tokens::none) bracket = tokens.enclosing(bracket);
  return tokens.inDirective(token) && isAnyOf(tokens[bracket - 1], {"slider", "dynamic_smem"});
}

/// The variable or macro whose value a token is part of.
std::optional<int> definitionAround(const Tokens& tokens, int token) {
  for (const MacroDefinition& macro : tokens.macros()) {
    if (macro.body.holds(token)) return macro.name;
  }
  for (int name = token - 2; name >= 0 && !isAnyOf(tokens[name + 1], {";", "{", "}"}); --name) {
    if (!tokens[name + 1].is("=") || !declaresName(tokens, name)) continue;
    const std::optional<Span> value = valueOf(tokens, name);
    if (value && value->holds(token)) return name;
  }
  return std::nullopt;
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
/// length of a row, but must not choose a column, as in `s[t][W - 1]`.
bool choosesUnprovedElement(const FixContext& context, int declaration) {
  const Tokens& tokens = context.tokens;
  return std::ranges::any_of(context.layoutIndices, [&](const FixContext::LayoutIndex& index) {
    const std::vector<int> behind = tokensBehind(tokens, {index.span});
    if (std::ranges::none_of(behind, [&](int token) { return tokens[token].is(tokens[declaration].text); }))
      return false;
    return (index.unexecuted || dependsOnLaunch(context, index.span)) &&
           !(index.isFlat && onlyScalesRows(tokens, behind, declaration));
  });
}

}  // namespace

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
  if (!value || value->size() == 0 || !affectsOnlyLayout(context, declaration)) return std::nullopt;
  if (choosesUnprovedElement(context, declaration)) return std::nullopt;
  if (std::optional<Rewrite> inner = addingThroughConstant(context, *value, amount, declaration)) return inner;

  Edits edits = addingTo(tokens, *value, amount);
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
