#include "explore/fix/structs.h"

#include <algorithm>

#include <fmt/format.h>

#include "explore/fix/declarations.h"

namespace bankscope::fixing {
namespace {

std::vector<int> mentionsOf(const Tokens& tokens, std::string_view type) {
  return tokens.find(type.substr(0, type.find('<')));
}

/// Whether it is the brace of `struct __align__(8) Name : Baseline {`.
bool opensStruct(const Tokens& tokens, int brace) {
  if (!tokens[brace].is("{") || tokens[brace - 1].is(")")) return false;
  for (int token = brace - 1; tokens[token].isIdentifier() || isAnyOf(tokens[token], {":", ")"}); --token) {
    if (isAnyOf(tokens[token], {"struct", "class", "union"})) return true;
    if (tokens[token].is(")")) token = tokens.partnerOf(token);
  }
  return false;
}

/// The token after a type's name and its template arguments, if it has any.
int afterType(const Tokens& tokens, int name) {
  int token = name + 1;
  for (int depth = 0; depth > 0 || (token == name + 1 && tokens[token].is("<")); ++token) {
    if (token >= tokens.size() || isAnyOf(tokens[token], {";", "{", ">>"})) return name + 1;
    if (tokens[token].is("(")) token = std::max(token, tokens.partnerOf(token));
    if (isAnyOf(tokens[token], {"<", ">"})) depth += tokens[token].is("<") ? 1 : -1;
  }
  return token;
}

/// Whether the type is named there to define it, or for a local or a shared variable.
bool staysOutOfGlobalMemory(const Tokens& tokens, int type) {
  if (tokens[type + 1].is("{") || tokens[type - 1].is("}")) return true;
  const int around = tokens.enclosing(type);
  const int next = afterType(tokens, type);
  const bool variable = tokens[next].is("&") || (isName(tokens[next]) && isAnyOf(tokens[next + 1], {"=", ";"}));
  if (variable && around != Tokens::none && !opensStruct(tokens, around)) return true;
  // This many tokens reach back to the start of `__shared__ __align__(16) struct Type`.
  constexpr int specifiers = 6;
  return !tokens.find("__shared__", {std::max(type - specifiers, 0), type}).empty() && !tokens[next].is("*");
}

/// Finds a `sizeof` of the variable that is declared with the type at this token, or of its elements.
std::optional<int> sizeOfVariable(const Tokens& tokens, int type) {
  const int next = afterType(tokens, type);
  const int name = tokens[next].is("&") ? next + 1 : next;
  for (const int keyword : tokens.placesOf("sizeof")) {
    const int operand = keyword + (tokens[keyword + 1].is("(") ? 2 : 1);
    if (tokens[operand].is(tokens[name].text) && declarationOf(tokens, operand) == name) return keyword;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Span> membersOf(const Tokens& tokens, std::string_view type) {
  for (const int name : mentionsOf(tokens, type)) {
    // A typedef names it after its braces.
    const int brace = tokens[name + 1].is("{") ? name + 1 : tokens.partnerOf(name - 1);
    const bool ownBraces = brace > name || tokens[name + 1].is(";");
    if (ownBraces && opensStruct(tokens, brace)) return tokens.inside(brace);
  }
  return std::nullopt;
}

std::optional<MemberPath> pathOf(const Tokens& tokens, std::string_view type, std::string_view members) {
  MemberPath path{.types = {std::string(type)}};
  for (std::optional<Span> scope = membersOf(tokens, type); scope;) {
    const std::size_t dot = members.find('.');
    const std::vector<int> mentions = tokens.find(members.substr(0, dot), *scope);
    if (mentions.empty()) break;
    // Member functions may mention the member above its declaration, so take the least deeply nested mention.
    const int name = std::ranges::min(mentions, {}, [&](int token) { return tokens.enclosing(token); });
    path.names.push_back(name);
    if (dot == std::string_view::npos) return path;
    members.remove_prefix(dot + 1);
    if (tokens[name - 1].is("}") && tokens[name + 1].is(";")) {
      const int brace = tokens.partnerOf(name - 1);
      scope = tokens.inside(brace);
      if (!isAnyOf(tokens[brace - 1], {"struct", "union", ")"})) path.types.emplace_back(tokens[brace - 1].text);
    } else {
      scope = isName(tokens[name - 1]) ? membersOf(tokens, tokens[name - 1].text) : std::nullopt;
      path.types.emplace_back(tokens[name - 1].text);
    }
  }
  return std::nullopt;
}

bool isUnion(const Tokens& tokens, Span members) {
  int keyword = members.begin - 1;
  while (keyword > 0 && !isAnyOf(tokens[keyword], {"struct", "class", "union"})) --keyword;
  return tokens[keyword].is("union");
}

std::optional<int> functionOutside(const Tokens& tokens, std::string_view type) {
  for (const int name : mentionsOf(tokens, type)) {
    const int colons = afterType(tokens, name);
    if (tokens[colons].is("::") && tokens[colons + 2].is("(")) return name;
  }
  return std::nullopt;
}

std::optional<std::string> whyStructIsFixed(const Tokens& tokens, std::string_view type) {
  if (!membersOf(tokens, type)) return fmt::format("{} is not defined in this file", type);
  for (const int name : mentionsOf(tokens, type)) {
    const std::optional<int> place = staysOutOfGlobalMemory(tokens, name) ? sizeOfVariable(tokens, name) : name;
    if (place) return fmt::format("line {} may rely on the size of {}", tokens.lineOf(*place), type);
  }
  return std::nullopt;
}

}  // namespace bankscope::fixing
