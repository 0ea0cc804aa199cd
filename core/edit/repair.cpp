#include "edit/repair.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "edit/tokens.h"

namespace bankscope {
namespace {

bool isMemberName(const Tokens& tokens, int name) { return isAnyOf(tokens[name - 1], {".", "->", "::"}); }

bool looksLikeDeclarator(const Tokens& tokens, int name) {
  const auto isType = [&](int at) {
    return tokens[at].isIdentifier() && tokens.directiveOf(at) == tokens.directiveOf(name) &&
           !isAnyOf(tokens[at], {"return", "else", "case", "do", "sizeof"});
  };
  // In `#define AT name`, the word before the name is no type.
  if (tokens.inDirective(name)) return tokens[name - 1].is("define");
  if (isType(name - 1)) return true;
  // Only the tokens around them tell `float* name` from `i * name`.
  const bool followsPointer = isAnyOf(tokens[name - 1], {"*", "&"}) && isType(name - 2);
  return (followsPointer && (tokens[name + 1].is("=") || tokens[name - 3].is("const") ||
                             isAnyOf(tokens[name - 2], {"float", "double", "half", "int", "unsigned", "char"}))) ||
         (tokens[name - 1].is(",") && tokens[name + 1].is("="));
}

/// Mends `thread.idx`. One that goes on with `.y` keeps its own member.
Edits rejoining(const Tokens& tokens, const Repair& repair, std::size_t dot) {
  Edits edits;
  for (const int at : tokens.find(repair.wrong.substr(0, dot))) {
    if (isMemberName(tokens, at) || !tokens[at + 1].is(".") || tokens[at + 2].text != repair.wrong.substr(dot + 1))
      continue;
    const std::size_t length = tokens[at + 3].is(".") ? repair.right.find('.') : std::string::npos;
    edits.push_back(replacing(tokens.rangeOf({at, at + 3}), repair.right.substr(0, length)));
  }
  return edits;
}

Edits respelling(const Tokens& tokens, const Repair& repair) {
  if (const std::size_t dot = repair.wrong.find('.'); dot != std::string::npos) return rejoining(tokens, repair, dot);
  const int reported = tokens.at(repair.place.begin);
  std::vector<int> places;
  // A function that declares the word means something else by it, from there to its end.
  int declaredUntil = 0;
  for (int at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is(repair.wrong)) continue;
    if (at != reported && tokens[at].isIdentifier()) {
      if (isMemberName(tokens, at) || at < declaredUntil) continue;
      if (looksLikeDeclarator(tokens, at)) {
        const int outer = tokens.enclosing(at);
        declaredUntil = tokens[outer].is("{") ? tokens.inside(outer).end : tokens.outermostStatementOf(at).end;
        continue;
      }
    }
    places.push_back(at);
  }
  Edits edits;
  for (const int at : places) edits.push_back(replacing(tokens[at].range, repair.right));
  return edits;
}

/// A variable may be called `shared` too, but no other word follows a variable.
Edits requalifying(const Tokens& tokens, const Repair& repair) {
  Edits edits;
  for (const int at : tokens.find(repair.wrong)) {
    if (tokens[at + 1].isIdentifier() && tokens.directiveOf(at + 1) == tokens.directiveOf(at))
      edits.push_back(replacing(tokens[at].range, repair.right));
  }
  return edits;
}

/// The indentation of the statements in the block around a place.
std::string_view indentationAround(const Tokens& tokens, std::uint32_t place) {
  const int next = tokens.at(place);
  int model = tokens[next].is("}") ? tokens.partnerOf(next) + 1 : next;
  while (tokens.inDirective(model)) ++model;
  if (!tokens.all().holds(model) || !tokens[model].startsLine) model = next - 1;
  const std::string_view line = lineAt(tokens.text(), tokens[model].range.begin);
  return line.substr(0, line.find_first_not_of(" \t"));
}

TextEdit insertingBarrier(const Tokens& tokens, std::uint32_t place, std::string_view call) {
  const std::string_view text = tokens.text();
  const std::uint32_t end = lineEndAt(text, place);
  const std::string_view rest = trimmed(text.substr(place, end - place));
  if (!rest.empty() && !rest.starts_with("//")) return inserting(place, fmt::format(" {};", call));
  return inserting(end, fmt::format("{}{}{};", lineEndingOf(text), indentationAround(tokens, place), call));
}

}  // namespace

bool areAlike(const Repair& one, const Repair& other) {
  return one.kind == other.kind && one.wrong == other.wrong && one.right == other.right;
}

Edits editsToRepair(std::string_view text, std::span<const Repair> repairs) {
  if (repairs.empty()) return {};
  const Tokens tokens(text);
  const Repair& first = repairs.front();
  if (first.kind == Repair::Kind::Spelling) return respelling(tokens, first);
  if (first.kind == Repair::Kind::Qualifier) return requalifying(tokens, first);
  std::set<std::uint32_t> places;
  for (const Repair& repair : repairs) {
    if (repair.place.end <= text.size()) places.insert(repair.place.end);
  }
  Edits edits;
  for (const std::uint32_t place : places) edits.push_back(insertingBarrier(tokens, place, first.right));
  return edits;
}

}  // namespace bankscope
