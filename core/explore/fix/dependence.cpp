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

bool meansTheSameAt(const Tokens& tokens, int name, int place) {
  const std::string_view text = tokens[name].text;
  const auto changes = [&](int token) {
    return isAssigning(tokens[token + 1]) || isAnyOf(tokens[token - 1], {"++", "--"});
  };
  return tokens.directiveOf(name) == tokens.directiveOf(place) &&
         declarationOf(tokens, name) == declarationAt(tokens, text, place) &&
         std::ranges::none_of(tokens.find(text, {name + 1, place}), changes);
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

bool dependsOnLaunch(const Tokens& tokens, Span expression) {
  return std::ranges::any_of(tokensBehind(tokens, {expression}), [&](int token) {
    if (!namesAValue(tokens, token)) return false;
    const std::optional<int> declaration = declarationOf(tokens, token);
    return declaration ? !valueOf(tokens, *declaration) : isAnyOf(tokens[token], {"blockIdx", "gridDim"});
  });
}

bool canBeRepeatedAt(const Tokens& tokens, Span expression, int place) {
  for (int token = expression.begin; token < expression.end; ++token) {
    if (namesAValue(tokens, token) && !meansTheSameAt(tokens, token, place)) return false;
  }
  return !hasSideEffects(tokens, expression);
}

}  // namespace bankscope::fixing
