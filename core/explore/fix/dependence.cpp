#include "explore/fix/dependence.h"

#include <algorithm>
#include <set>

#include "explore/fix/declarations.h"
#include "explore/fix/expressions.h"

namespace bankscope::fixing {
namespace {

/// Whether the token names a variable or a constant, and not a member or a type.
bool namesAValue(const Tokens& tokens, int token) {
  const bool type = isName(tokens[token + 1]) && !tokens[token + 1].startsLine;
  return isName(tokens[token]) && !tokens[token - 1].is(".") && !type && !isAnyOf(tokens[token], {"int", "unsigned"});
}

bool isChanged(const Tokens& tokens, int name) {
  return isAssigning(tokens[name + 1]) || isAnyOf(tokens[name - 1], {"++", "--"});
}

bool meansTheSameAt(const Tokens& tokens, int name, int place) {
  const std::string_view text = tokens[name].text;
  const std::span<const int> changes = tokens.placesOf(text, isChanged);
  const auto change = std::ranges::upper_bound(changes, name);
  return tokens.directiveOf(name) == tokens.directiveOf(place) &&
         declarationOf(tokens, name) == declarationAt(tokens, text, place) &&
         (change == changes.end() || *change >= place);
}

}  // namespace

std::vector<int> tokensBehind(const Tokens& tokens, std::vector<Span> expressions) {
  std::vector<int> all;
  std::set<int> seen;
  while (!expressions.empty()) {
    const Span span = expressions.back();
    expressions.pop_back();
    for (int token = span.begin; token < span.end; ++token) {
      all.push_back(token);
      if (!namesAValue(tokens, token)) continue;
      const std::optional<int> declaration = declarationOf(tokens, token);
      if (!declaration || !seen.insert(*declaration).second) continue;
      const int head = tokens.enclosing(*declaration);
      expressions.push_back(tokens[head - 1].is("for") ? tokens.inside(head)
                                                       : valueOf(tokens, *declaration).value_or(Span{}));
    }
  }
  return all;
}

bool dependsOnLaunch(const FixContext& context, Span expression) {
  const Tokens& tokens = context.tokens;
  return std::ranges::any_of(tokensBehind(tokens, {expression}), [&](int token) {
    if (!namesAValue(tokens, token)) return false;
    const std::optional<int> declaration = declarationOf(tokens, token);
    if (!declaration) return isAnyOf(tokens[token], {"blockIdx", "gridDim"});
    return isTemplateParameter(tokens, *declaration) ? context.mayVary(*declaration) : !valueOf(tokens, *declaration);
  });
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

bool canBeRepeatedAt(const Tokens& tokens, Span expression, int place) {
  for (int token = expression.begin; token < expression.end; ++token) {
    if (namesAValue(tokens, token) && !meansTheSameAt(tokens, token, place)) return false;
  }
  return !hasSideEffects(tokens, expression);
}

}  // namespace bankscope::fixing
