#include "explore/fix/definitions.h"

#include <algorithm>
#include <set>

namespace bankscope::fixing {
namespace {

/// The brace that opens the body after these parameters.
std::optional<int> bodyAfter(const Tokens& tokens, int parameters) {
  int token = tokens.after(parameters);
  while (isAnyOf(tokens[token], {"const", "noexcept", "mutable"})) ++token;
  if (tokens[token].is("->")) {
    while (token < tokens.size() && !isAnyOf(tokens[token], {"{", ";"})) ++token;
  }
  return tokens[token].is("{") ? std::optional(token) : std::nullopt;
}

/// The last name before any extents or default: the `t` of `const float (&t)[N]`.
int nameIn(const Tokens& tokens, Span parameter) {
  int name = parameter.begin;
  for (int token = parameter.begin; token < parameter.end && !isAnyOf(tokens[token], {"[", "="}); ++token) {
    if (isName(tokens[token])) name = token;
  }
  return name;
}

/// The `b` of `int a = 0, b = 1`.
bool continuesDeclaration(const Tokens& tokens, int comma) {
  if (!tokens[comma].is(",") || isAnyOf(tokens[tokens.enclosing(comma)], {"(", "["})) return false;
  int first = comma;
  while (first > 0 && !isAnyOf(tokens[first - 1], {";", "{", "}"}) && tokens.directiveOf(first - 1) == Tokens::none)
    --first;
  return isName(tokens[first]) && (isName(tokens[first + 1]) || tokens[first + 1].is("*"));
}

/// Neither a member nor a type.
bool namesAValue(const Tokens& tokens, int token) {
  const bool type = isName(tokens[token + 1]) && !tokens[token + 1].startsLine;
  return isName(tokens[token]) && !tokens[token - 1].is(".") && !type && !isAnyOf(tokens[token], {"int", "unsigned"});
}

}  // namespace

bool isAnyOf(const script::Token& token, std::initializer_list<std::string_view> spellings) {
  return std::ranges::find(spellings, token.text) != spellings.end();
}

bool isName(const script::Token& token) {
  return token.isIdentifier() && !isAnyOf(token, {"return", "else", "do", "case", "if", "while", "for", "switch"});
}

bool declaresName(const Tokens& tokens, int name) {
  const auto isType = [&](int token) {
    return (isName(tokens[token]) || tokens[token].is(">")) && tokens.directiveOf(token) == Tokens::none;
  };
  if (tokens.directiveOf(name) != Tokens::none) return false;
  if (isName(tokens[name - 1])) return isType(name - 1);
  const bool initialised = tokens[name + 1].is("=");
  if (!isAnyOf(tokens[name - 1], {"*", "&"})) return initialised && continuesDeclaration(tokens, name - 1);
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

std::optional<int> declarationOf(const Tokens& tokens, int name) {
  for (int token = name; token >= 0; --token) {
    if (tokens[token].is(tokens[name].text) && declaresName(tokens, token) && scopeAround(tokens, token).holds(name)) {
      return token;
    }
  }
  const auto isIt = [&](const MacroDefinition& macro) { return tokens[macro.name].is(tokens[name].text); };
  // Of several definitions, the tokens cannot tell which one holds.
  if (std::ranges::count_if(tokens.macros(), isIt) != 1) return std::nullopt;
  return std::ranges::find_if(tokens.macros(), isIt)->name;
}

std::optional<Span> valueOf(const Tokens& tokens, int declaration) {
  const auto macro = std::ranges::find(tokens.macros(), declaration, &MacroDefinition::name);
  if (macro != tokens.macros().end()) return macro->body;
  if (!tokens[declaration + 1].is("=")) return std::nullopt;
  Span value{declaration + 2, declaration + 2};
  while (value.end < tokens.size() && !isAnyOf(tokens[value.end], {";", ",", ">"}) && !tokens[value.end].closes()) {
    value.end = tokens.after(value.end);
  }
  // A `>` there ends a template's parameters, whose defaults need not hold.
  return tokens[value.end].is(">") ? std::nullopt : std::optional(value);
}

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

std::vector<int> expansionsOf(const Tokens& tokens, const MacroDefinition& macro) {
  std::vector<int> expansions;
  std::set<int> seen{macro.name};
  for (std::vector<int> waiting{macro.name}; !waiting.empty();) {
    const int name = waiting.back();
    waiting.pop_back();
    for (const int token : tokens.find(tokens[name].text, tokens.all())) {
      if (tokens.directiveOf(token) == Tokens::none) expansions.push_back(token);
      for (const MacroDefinition& user : tokens.macros()) {
        if (user.body.holds(token) && seen.insert(user.name).second) waiting.push_back(user.name);
      }
    }
  }
  return expansions;
}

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

int nameBeforeArguments(const Tokens& tokens, int bracket) {
  int token = bracket - 1;
  for (int depth = 0; token > 0 && (depth > 0 || isAnyOf(tokens[token], {">", ">>"})); --token) {
    if (isAnyOf(tokens[token], {">", ">>"})) depth += static_cast<int>(tokens[token].text.size());
    if (tokens[token].is("<")) --depth;
    if (tokens[token].is(";")) break;
  }
  return token;
}

std::vector<Parameter> parametersOf(const Tokens& tokens, std::string_view callee, std::size_t place) {
  std::vector<Parameter> found;
  const auto add = [&](int name, int bracket, Span body) {
    const std::vector<Span> parameters = tokens.itemsInside(bracket);
    if (place < parameters.size()) found.push_back({name, nameIn(tokens, parameters[place]), body});
  };
  for (const MacroDefinition& macro : tokens.macros()) {
    if (macro.parameters && tokens[macro.name].is(callee)) add(macro.name, *macro.parameters, macro.body);
  }
  for (const int name : tokens.find(callee, tokens.all())) {
    const bool lambda = tokens[name + 1].is("=") && tokens[name + 2].is("[");
    const int bracket = lambda ? tokens.after(name + 2) : name + 1;
    if (!tokens[bracket].is("(") || tokens.directiveOf(name) != Tokens::none) continue;
    if (const std::optional<int> body = bodyAfter(tokens, bracket)) add(name, bracket, tokens.inside(*body));
  }
  return found;
}

}  // namespace bankscope::fixing
