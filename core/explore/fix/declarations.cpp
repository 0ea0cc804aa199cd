#include "explore/fix/declarations.h"

#include <algorithm>
#include <set>

#include "explore/fix/expressions.h"

namespace bankscope::fixing {
namespace {

/// Finds the brace that opens the function body after these parameters.
std::optional<int> bodyAfter(const Tokens& tokens, int parameters) {
  int token = tokens.after(parameters);
  while (isAnyOf(tokens[token], {"const", "noexcept", "mutable"})) ++token;
  if (tokens[token].is("->")) {
    while (token < tokens.size() && !isAnyOf(tokens[token], {"{", ";"})) ++token;
  }
  return tokens[token].is("{") ? std::optional(token) : std::nullopt;
}

/// Finds a parameter's name, which is the last name before any extents or default value: the `t` of `const float
/// (&t)[N]`.
int nameIn(const Tokens& tokens, Span parameter) {
  int name = parameter.begin;
  for (int token = parameter.begin; token < parameter.end && !isAnyOf(tokens[token], {"[", "="}); ++token) {
    if (isName(tokens[token])) name = token;
  }
  return name;
}

int statementStartOf(const Tokens& tokens, int token) {
  while (token > 0 && !isAnyOf(tokens[token - 1], {";", "{", "}"}) && !tokens.inDirective(token - 1)) --token;
  return token;
}

/// Whether a comma introduces another declarator, as it does before the `b` of `int a = 0, b = 1` or `int a[2], b[2]`.
bool continuesDeclaration(const Tokens& tokens, int comma) {
  const int around = tokens.enclosing(comma);
  if (!tokens[comma].is(",") || isAnyOf(tokens[around], {"(", "["}) || tokens[around - 1].is("=")) return false;
  const int first = statementStartOf(tokens, comma);
  return isName(tokens[first]) && (isName(tokens[first + 1]) || tokens[first + 1].is("*"));
}

const MacroDefinition* macroNamedAt(const Tokens& tokens, int name) {
  const auto macro = std::ranges::lower_bound(tokens.macros(), name, {}, &MacroDefinition::name);
  return macro != tokens.macros().end() && macro->name == name ? &*macro : nullptr;
}

bool definesMacro(const Tokens& tokens, int name) { return macroNamedAt(tokens, name) != nullptr; }

/// Leaves out the calls, which may be many.
bool mayNameFunction(const Tokens& tokens, int name) {
  return tokens[name + 1].is("=") || declaresName(tokens, name) ||
         (tokens[name + 1].is("(") && bodyAfter(tokens, name + 1).has_value());
}

}  // namespace

bool isName(const script::Token& token) {
  return token.isIdentifier() &&
         !isAnyOf(token, {"return", "else", "do", "case", "if", "while", "for", "switch", "sizeof"});
}

bool declaresName(const Tokens& tokens, int name) {
  const auto isType = [&](int token) {
    return (isName(tokens[token]) || tokens[token].is(">")) && !tokens.inDirective(token);
  };
  if (tokens.inDirective(name) || !isName(tokens[name])) return false;
  if (isName(tokens[name - 1])) return isType(name - 1);
  const bool initialised = tokens[name + 1].is("=");
  if (!isAnyOf(tokens[name - 1], {"*", "&"})) {
    return (initialised || tokens[name + 1].is("[")) && continuesDeclaration(tokens, name - 1);
  }
  if (tokens[name - 2].is("(")) return tokens[name + 1].is(")") && tokens[name + 2].is("[") && isType(name - 3);
  if (initialised) return isType(name - 2) || continuesDeclaration(tokens, name - 2);
  // Otherwise `a * b` is a product, unless it is a parameter or a statement of its own.
  const int around = tokens.enclosing(name);
  if (tokens[around].is("(")) {
    return isType(name - 2) && isName(tokens[around - 1]) && bodyAfter(tokens, around).has_value();
  }
  return isType(name - 2) && tokens[name + 1].is(";") && isAnyOf(tokens[name - 3], {";", "{", "}", "const"});
}

Span scopeAround(const Tokens& tokens, int name) {
  int around = tokens.enclosing(name);
  for (; tokens[around].is("("); around = tokens.enclosing(around)) {
    if (const std::optional<int> body = bodyAfter(tokens, around)) return {around, tokens.inside(*body).end};
  }
  const bool fileScope = around == Tokens::none || tokens.outermostStatementOf(name).begin > around;
  return fileScope ? tokens.all() : tokens.inside(around);
}

std::optional<int> declarationAt(const Tokens& tokens, std::string_view name, int place) {
  const std::span<const int> places = tokens.placesOf(name, declaresName);
  for (auto token = std::ranges::upper_bound(places, place); token != places.begin();) {
    --token;
    if (scopeAround(tokens, *token).holds(place)) return *token;
  }
  // If a macro has several definitions, the tokens cannot tell which one is in force.
  const std::span<const int> macros = tokens.placesOf(name, definesMacro);
  return macros.size() == 1 ? std::optional(macros.front()) : std::nullopt;
}

std::optional<int> declarationOf(const Tokens& tokens, int name) {
  return declarationAt(tokens, tokens[name].text, name);
}

std::optional<Span> valueOf(const Tokens& tokens, int declaration) {
  if (const MacroDefinition* macro = macroNamedAt(tokens, declaration)) return macro->body;
  if (!tokens[declaration + 1].is("=")) return std::nullopt;
  const Span value = valueAfter(tokens, declaration + 1);
  // A `>` means that this is the default of a template parameter, which an instance may override.
  return countOutsideBrackets(tokens, value, ">") > 0 ? std::nullopt : std::optional(value);
}

bool hasSeveralDefinitions(const Tokens& tokens, int name) {
  std::set<std::string_view> values;
  for (const int macro : tokens.placesOf(tokens[name].text, definesMacro))
    values.insert(tokens.textOf(*valueOf(tokens, macro)));
  const std::optional<int> declaration = declarationOf(tokens, name);
  if (declaration && !tokens.inDirective(*declaration) && !tokens.placesOf("endif").empty()) {
    const int around = tokens.enclosing(*declaration);
    const Span scope = around == Tokens::none ? tokens.all() : tokens.inside(around);
    const std::span<const int> all = tokens.placesOf(tokens[name].text, declaresName);
    for (auto other = std::ranges::lower_bound(all, scope.begin); other != all.end() && *other < scope.end; ++other) {
      const std::optional<Span> value = tokens.enclosing(*other) == around ? valueOf(tokens, *other) : std::nullopt;
      if (value && !isTemplateParameter(tokens, *other)) values.insert(tokens.textOf(*value));
    }
  }
  return values.size() > 1;
}

const MacroDefinition* macroAround(const Tokens& tokens, int token) {
  const MacroDefinition* macro =
      tokens.inDirective(token) ? macroNamedAt(tokens, tokens.directiveOf(token) + 2) : nullptr;
  return macro != nullptr && macro->body.holds(token) ? macro : nullptr;
}

std::optional<int> definitionAround(const Tokens& tokens, int token) {
  if (const MacroDefinition* macro = macroAround(tokens, token)) return macro->name;
  for (int name = token - 2; name >= 0 && !isAnyOf(tokens[name + 1], {";", "{", "}"}); --name) {
    if (!tokens[name + 1].is("=") || !declaresName(tokens, name)) continue;
    const std::optional<Span> value = valueOf(tokens, name);
    if (value && value->holds(token)) return name;
  }
  return std::nullopt;
}

bool isTemplateParameter(const Tokens& tokens, int declaration) {
  return std::ranges::any_of(tokens.placesOf("template"), [&](int keyword) {
    if (keyword > declaration || !tokens[keyword + 1].is("<")) return false;
    int end = keyword + 2;
    while (end < declaration && !isAnyOf(tokens[end], {">", ">>", "{", ";"})) end = tokens.after(end);
    return end == declaration;
  });
}

bool hasAliasedType(const Tokens& tokens, int declaration) {
  int type = declaration - 1;
  while (isAnyOf(tokens[type], {"*", "&", "const", "volatile", "__restrict__"})) --type;
  return std::ranges::any_of(tokens.find(tokens[type].text), [&](int token) {
    return tokens[token - 1].is("using") || tokens[statementStartOf(tokens, token)].is("typedef");
  });
}

std::vector<int> expansionsOf(const Tokens& tokens, const MacroDefinition& macro) {
  std::vector<int> expansions;
  std::set<int> seen{macro.name};
  for (std::vector<int> waiting{macro.name}; !waiting.empty();) {
    const int name = waiting.back();
    waiting.pop_back();
    for (const int token : tokens.find(tokens[name].text)) {
      if (name == macro.name && macro.parameters && tokens[token + 1].is("[")) continue;
      if (!tokens.inDirective(token)) expansions.push_back(token);
      const MacroDefinition* user = macroAround(tokens, token);
      if (user != nullptr && seen.insert(user->name).second) waiting.push_back(user->name);
    }
  }
  return expansions;
}

std::vector<Parameter> parametersOf(const Tokens& tokens, std::string_view callee, std::size_t place) {
  std::vector<Parameter> found;
  const auto add = [&](int name, int bracket, Span body) {
    const std::vector<Span> parameters = tokens.itemsInside(bracket);
    if (place < parameters.size()) found.push_back({name, parameters[place], nameIn(tokens, parameters[place]), body});
  };
  for (const int name : tokens.placesOf(callee, definesMacro)) {
    const MacroDefinition& macro = *macroNamedAt(tokens, name);
    if (macro.parameters) add(name, *macro.parameters, macro.body);
  }
  for (const int name : tokens.placesOf(callee, mayNameFunction)) {
    const bool lambda = tokens[name + 1].is("=") && tokens[name + 2].is("[");
    const int bracket = lambda ? tokens.after(name + 2) : name + 1;
    if (!tokens[bracket].is("(") || tokens.inDirective(name)) continue;
    if (const std::optional<int> body = bodyAfter(tokens, bracket)) {
      add(name, bracket, tokens.inside(*body));
    } else if (declaresName(tokens, name)) {
      add(name, bracket, {});
    }
  }
  return found;
}

}  // namespace bankscope::fixing
