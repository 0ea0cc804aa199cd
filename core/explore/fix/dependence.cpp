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

/// If the token is a parameter in a macro's body, this finds the parameter's name in the macro's head.
std::optional<int> macroParameterAt(const Tokens& tokens, int token) {
  const MacroDefinition* macro = macroAround(tokens, token);
  if (macro == nullptr || !macro->parameters) return std::nullopt;
  const std::vector<int> names = tokens.find(tokens[token].text, tokens.inside(*macro->parameters));
  return names.empty() ? std::nullopt : std::optional(names.front());
}

void addArguments(const Tokens& tokens, int macroParameter, std::vector<Span>& expressions) {
  const int head = tokens.enclosing(macroParameter);
  const auto place = static_cast<std::size_t>(macroParameter - head - 1) / 2;
  for (const int use : tokens.placesOf(tokens[head - 1].text)) {
    if (use == head - 1 || !tokens[use + 1].is("(")) continue;
    const std::vector<Span> arguments = tokens.itemsInside(use + 1);
    if (place < arguments.size()) expressions.push_back(arguments[place]);
  }
}

std::optional<std::vector<int>> collectTokens(const Tokens& tokens, std::vector<Span> expressions,
                                              std::size_t mostDefinitions) {
  std::vector<int> all;
  std::set<int> seen;
  while (!expressions.empty()) {
    if (seen.size() > mostDefinitions) return std::nullopt;
    const Span span = expressions.back();
    expressions.pop_back();
    for (int token = span.begin; token < span.end; ++token) {
      all.push_back(token);
      if (!namesAValue(tokens, token)) continue;
      if (const std::optional<int> parameter = macroParameterAt(tokens, token)) {
        // A macro that was reached from one of its uses has had that use's arguments already.
        if (!seen.contains(tokens.enclosing(*parameter) - 1) && seen.insert(*parameter).second)
          addArguments(tokens, *parameter, expressions);
        continue;
      }
      const std::optional<int> declaration = declarationOf(tokens, token);
      if (!declaration || !seen.insert(*declaration).second) continue;
      const int head = tokens.enclosing(*declaration);
      expressions.push_back(tokens[head - 1].is("for") ? tokens.inside(head)
                                                       : valueOf(tokens, *declaration).value_or(Span{}));
    }
  }
  return all;
}

}  // namespace

std::vector<int> tokensBehind(const Tokens& tokens, std::vector<Span> expressions) {
  return *collectTokens(tokens, std::move(expressions), tokens.size());
}

std::optional<std::vector<int>> tokensBehindIndex(const Tokens& tokens, Span index) {
  return collectTokens(tokens, {index}, mostDefinitionsBehindIndex);
}

bool dependsOnLaunch(const FixContext& context, Span expression) {
  const Tokens& tokens = context.tokens;
  const std::optional<std::vector<int>> behind = tokensBehindIndex(tokens, expression);
  return !behind || std::ranges::any_of(*behind, [&](int token) {
    if (!namesAValue(tokens, token) || macroParameterAt(tokens, token)) return false;
    if (hasSeveralDefinitions(tokens, token)) return true;
    const std::optional<int> declaration = declarationOf(tokens, token);
    if (!declaration) return isAnyOf(tokens[token], {"blockIdx", "gridDim"});
    if (isTemplateParameter(tokens, *declaration)) return context.mayVary(*declaration);
    return !valueOf(tokens, *declaration) || !changesOf(tokens, *declaration).empty();
  });
}

bool haveSeveralValues(const FixContext& context, std::vector<Span> expressions) {
  const Tokens& tokens = context.tokens;
  return std::ranges::any_of(tokensBehind(tokens, std::move(expressions)), [&](int token) {
    if (!isName(tokens[token])) return false;
    const std::optional<int> declaration = declarationOf(tokens, token);
    if (!declaration || !isTemplateParameter(tokens, *declaration)) return hasSeveralDefinitions(tokens, token);
    return context.hasSeveralInstances() || tokens[*declaration + 1].is("=");
  });
}

bool isOverridden(const FixContext& context, Span expression) {
  return std::ranges::any_of(tokensBehind(context.tokens, {expression}), [&](int token) {
    return std::ranges::count(context.analyzer.options.definitions, context.tokens[token].text, &Definition::name) > 0;
  });
}

bool isConditionalOnLaunch(const FixContext& context, int token) {
  const Tokens& tokens = context.tokens;
  for (; token != Tokens::none; token = tokens.enclosing(token)) {
    for (int before = token - 1; before >= 0 && !isAnyOf(tokens[before], {";", "{", "}", "(", "["}); --before) {
      if (tokens[before].is("else")) return true;
      if (!tokens[before].closes() || tokens.partnerOf(before) == Tokens::none) continue;
      before = tokens.partnerOf(before);
      if (tokens[before - 1].is("if") && dependsOnLaunch(context, tokens.inside(before))) return true;
    }
  }
  return false;
}

std::span<const int> changesOf(const Tokens& tokens, int declaration) {
  if (tokens.inDirective(declaration)) return {};
  const int head = tokens.enclosing(declaration);
  const std::span<const int> changes = tokens.placesOf(tokens[declaration].text, isChanged);
  const auto first =
      std::ranges::upper_bound(changes, tokens[head - 1].is("for") ? tokens.partnerOf(head) : declaration);
  // Another declaration of the name ends them, since a loop without braces has no scope here.
  const std::span<const int> declarations = tokens.placesOf(tokens[declaration].text, declaresName);
  const auto next = std::ranges::upper_bound(declarations, declaration);
  const int end = std::min(scopeAround(tokens, declaration).end, next == declarations.end() ? tokens.size() : *next);
  return {first, std::lower_bound(first, changes.end(), end)};
}

bool canBeRepeatedAt(const Tokens& tokens, Span expression, int place) {
  for (int token = expression.begin; token < expression.end; ++token) {
    if (namesAValue(tokens, token) && !meansTheSameAt(tokens, token, place)) return false;
  }
  return !hasSideEffects(tokens, expression);
}

}  // namespace bankscope::fixing
