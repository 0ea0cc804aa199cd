#include "explore/fix/uses.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "explore/fix/definitions.h"

namespace bankscope::fixing {
namespace {

/// Where in the array an expression points.
struct Pointer {
  /// The indices of the dimensions that are settled.
  std::vector<Span> outer;
  /// It has moved along the present dimension.
  bool moved = false;
  bool cast = false;
  bool indirect = false;
  /// It is an element, not a pointer to one.
  bool element = false;
};

class Follower {
 public:
  Follower(const Tokens& tokens, const Trace& trace, std::size_t rank) : tokens_(tokens), trace_(trace), rank_(rank) {
    uses_.first = tokens.size();
  }

  void fromArray(int name) {
    declare(name, name + 1);
    followName(name, {name + 1, scopeAround(tokens_, name).end}, {});
  }

  void fromMember(int variable, int member) {
    declare(variable, member + 1);
    for (const int token : tokens_.find(tokens_[member].text, tokens_.all())) {
      if (!isAnyOf(tokens_[token - 1], {".", "->"})) continue;
      if (tokens_[token - 2].is(tokens_[variable].text)) {
        follow({token - 2, token + 1}, {});
      } else {
        hinder(token, "reaches a member of that name by another way");
      }
    }
  }

  /// Takes in each of these arrays that goes through a function which has to change.
  void joinSiblings(std::vector<int> names) {
    for (auto name = names.begin(); name != names.end();) {
      const std::vector<int> calls = otherCalls();
      const auto passes = [&](int call) {
        const std::vector<int> mentions = tokens_.find(tokens_[*name].text, argumentsOf(call));
        return !mentions.empty() && declarationOf(tokens_, mentions.front()) == *name;
      };
      if (std::ranges::none_of(calls, passes)) {
        ++name;
        continue;
      }
      uses_.siblings.emplace_back(tokens_[*name].text);
      fromArray(*name);
      names.erase(name);
      name = names.begin();
    }
  }

  Uses uses() && {
    for (const int call : otherCalls()) hinder(call, fmt::format("calls {} with something else", tokens_[call].text));
    return std::move(uses_);
  }

 private:
  /// Of the functions and macros that have to change.
  std::vector<int> otherCalls() const {
    std::vector<int> calls;
    for (const auto& [callee, reached] : callsWithSteps_) {
      for (const int token : tokens_.find(tokens_[callee].text, tokens_.all())) {
        if (token != callee && !reached.contains(token) && !declaresName(tokens_, token)) calls.push_back(token);
      }
    }
    return calls;
  }

  Span argumentsOf(int call) const {
    int bracket = call;
    while (bracket < tokens_.size() && !isAnyOf(tokens_[bracket], {"(", ";"})) ++bracket;
    return tokens_[bracket].is("(") ? tokens_.inside(bracket) : Span{};
  }

  void note(std::optional<std::string>& reason, int token, std::string_view what) const {
    if (!reason)
      reason = fmt::format("line {} {}", lineColumnAt(tokens_.text(), tokens_[token].range.begin).line, what);
  }

  void hinder(int token, std::string_view what) { note(uses_.obstacle, token, what); }

  void lose(int token, std::string_view what) {
    hinder(token, what);
    note(uses_.fixedExtents, token, what);
  }

  /// Uses whose change no run of this launch would show.
  void noteHiddenReliance(Span expression, const Pointer& pointer) {
    const int before = expression.begin - 1;
    const script::Token& next = tokens_[expression.end];
    if (!pointer.element) {
      if (tokens_[before].is("sizeof") || tokens_[before - 1].is("sizeof"))
        note(uses_.fixedExtents, before, "takes its size");
      if (tokens_[before].is("-") || next.is("-")) lose(before, "subtracts with a pointer into it");
    }
    const bool steps = isAnyOf(next, {"++", "--"}) || isAnyOf(tokens_[before], {"++", "--"});
    uses_.walked |= !pointer.element && (steps || isAnyOf(next, {"+=", "-="}));

    const auto castsIt = [&](const MacroDefinition& macro) {
      return tokens_[macro.name].is(tokens_[before - 1].text) && !tokens_.find("&", macro.body).empty();
    };
    const SourceRange range = tokens_.rangeOf(expression);
    const auto covers = [&](const Site& site) { return site.range.begin < range.end && range.begin < site.range.end; };
    if (pointer.element && (pointer.cast || std::ranges::any_of(tokens_.macros(), castsIt)) &&
        tokens_.directiveOf(expression.begin) == Tokens::none && std::ranges::none_of(trace_.sites, covers)) {
      lose(expression.begin, "reaches it through a cast, and did not run");
    }
  }

  std::vector<Span> extentsFrom(int bracket) const {
    std::vector<Span> extents;
    for (; tokens_[bracket].is("["); bracket = tokens_.after(bracket)) extents.push_back(tokens_.inside(bracket));
    if (extents.size() < rank_) extents.insert(extents.begin(), rank_ - extents.size(), Span{});
    return extents;
  }

  void declare(int name, int bracket) {
    uses_.first = std::min(uses_.first, name);
    uses_.declarators.push_back(extentsFrom(bracket));
  }

  /// `float t[8][9]`, `float (*t)[9]`
  void noteExtentsOf(int name) {
    const int bracket = tokens_[name + 1].is(")") ? name + 2 : name + 1;
    if (tokens_[bracket].is("[")) uses_.declarators.push_back(extentsFrom(bracket));
  }

  void followName(int name, Span scope, const Pointer& pointer) {
    const std::string_view text = tokens_[name].text;
    if (!followed_.emplace(text, scope).second) return;
    std::vector<int> mentions = tokens_.find(text, scope);
    std::erase_if(mentions,
                  [&](int token) { return tokens_.directiveOf(token) != tokens_.directiveOf(scope.begin - 1); });
    for (const MacroDefinition& macro : tokens_.macros()) {
      const std::vector<int> inBody = tokens_.find(text, macro.body);
      if (inBody.empty() || (macro.parameters && !tokens_.find(text, tokens_.inside(*macro.parameters)).empty()))
        continue;
      const std::vector<int> expansions = expansionsOf(tokens_, macro);
      const auto outside = std::ranges::find_if(expansions, [&](int token) { return !scope.holds(token); });
      if (std::ranges::none_of(expansions, [&](int token) { return scope.holds(token); })) continue;
      if (outside != expansions.end()) hinder(*outside, fmt::format("uses {} elsewhere", tokens_[macro.name].text));
      mentions.insert(mentions.end(), inBody.begin(), inBody.end());
    }
    for (const int token : mentions) {
      if (isAnyOf(tokens_[token - 1], {".", "->", "::"}) || token == name) continue;
      if (declaresName(tokens_, token)) {
        hinder(token, fmt::format("declares another {}", text));
      } else {
        follow({token, token + 1}, pointer);
      }
    }
  }

  void follow(Span expression, Pointer pointer) {
    if (tokens_.directiveOf(expression.begin) == Tokens::none) uses_.first = std::min(uses_.first, expression.begin);
    const std::size_t firstStep = uses_.steps.size();
    while (growRight(expression, pointer) || growLeft(expression, pointer) || growBySum(expression, pointer)) {
    }
    noteHiddenReliance(expression, pointer);
    if (pointer.element) return;
    const std::size_t lastStep = uses_.steps.size();
    pointer.indirect = true;
    if (!followAssignment(expression, pointer) && !followArgument(expression, pointer)) return;
    // A pointer that is only ever dereferenced as it stands has found its element already.
    if (uses_.steps.size() == lastStep && !pointer.outer.empty() && pointer.cast) return;
    for (std::size_t step = firstStep; step < lastStep; ++step) uses_.steps[step].kept = true;
  }

  bool isZero(Span index) const { return index.size() == 1 && tokens_[index.begin].is("0"); }

  void step(Span index, Span subscripted, Pointer& pointer) {
    const std::size_t dimension = pointer.outer.size();
    if (pointer.moved && isZero(index)) return;
    // In `(&t[r][0])[c]` the 0 only finds the row.
    if (!uses_.steps.empty() && uses_.steps.back().dimension == dimension && isZero(uses_.steps.back().index) &&
        subscripted.holds(uses_.steps.back().index.begin)) {
      uses_.steps.pop_back();
    }
    const bool lastOfRowZero = dimension + 1 == rank_ && dimension > 0 && isZero(pointer.outer.back());
    const bool throughPointer = pointer.cast || pointer.indirect || subscripted.size() == 0;
    uses_.steps.push_back({.dimension = dimension,
                           .index = index,
                           .outer = pointer.outer,
                           .pointer = subscripted,
                           .cast = pointer.cast,
                           .indirect = pointer.indirect,
                           .flat = (pointer.cast && dimension + 1 < rank_) || (lastOfRowZero && throughPointer)});
    pointer.moved |= !isZero(index);
  }

  void dereference(Span index, Pointer& pointer) const {
    pointer.element = pointer.cast || pointer.outer.size() + 1 == rank_;
    if (pointer.element) return;
    pointer.outer.push_back(index);
    pointer.moved = false;
  }

  bool growRight(Span& expression, Pointer& pointer) {
    if (pointer.element || !tokens_[expression.end].is("[")) return false;
    const Span index = tokens_.inside(expression.end);
    step(index, expression, pointer);
    dereference(index, pointer);
    expression.end = index.end + 1;
    return true;
  }

  /// The keyword of `reinterpret_cast<...>`, from its `>`.
  std::optional<int> castBefore(int token) const {
    if (!isAnyOf(tokens_[token], {">", ">>"})) return std::nullopt;
    for (int keyword = token; keyword >= 0 && keyword > token - 24 && !tokens_[keyword].is(";"); --keyword) {
      if (tokens_[keyword].text.ends_with("_cast")) return keyword;
    }
    return std::nullopt;
  }

  bool isCast(int closing) const { return tokens_[closing].is(")") && tokens_[closing - 1].is("*"); }

  bool endsOperand(int token) const {
    if (tokens_[token].closes()) return !isCast(token) && !startsMacroBody(token + 1);
    return tokens_[token].kind == script::TokenKind::Number || (isName(tokens_[token]) && !startsMacroBody(token + 1));
  }

  bool startsMacroBody(int token) const {
    return tokens_.directiveOf(token) != Tokens::none &&
           std::ranges::any_of(tokens_.macros(),
                               [&](const MacroDefinition& macro) { return macro.body.begin == token; });
  }

  bool growLeft(Span& expression, Pointer& pointer) const {
    const int before = expression.begin - 1;
    if (isAnyOf(tokens_[expression.end], {".", "->"}) || startsMacroBody(expression.begin)) return false;
    if (tokens_[before].is("(") && tokens_.partnerOf(before) == expression.end) {
      const std::optional<int> keyword = castBefore(before - 1);
      if (!keyword && (isName(tokens_[before - 1]) || tokens_[before - 1].is(">")) && !startsMacroBody(before))
        return false;
      pointer.cast |= keyword.has_value();
      expression = {keyword.value_or(before), expression.end + 1};
    } else if (tokens_[before].is("&") && (!endsOperand(before - 1) || tokens_[before - 1].is(")"))) {
      pointer.element = false;
      expression.begin = before;
    } else if (!pointer.element && tokens_[before].is("*")) {
      dereference({}, pointer);
      expression.begin = before;
    } else if (!pointer.element && isCast(before)) {
      pointer.cast = true;
      expression.begin = tokens_.partnerOf(before);
    } else {
      return false;
    }
    return true;
  }

  bool growBySum(Span& expression, Pointer& pointer) {
    if (pointer.element || !tokens_[expression.end].is("+")) return false;
    const Span sum = sumFrom(tokens_, expression.end + 1);
    step(sum, {}, pointer);
    expression.end = sum.end;
    return true;
  }

  bool followAssignment(Span expression, const Pointer& pointer) {
    int equals = expression.begin - 1;
    if (isAnyOf(tokens_[equals], {"?", ":"})) {
      while (equals > 0 && !isAnyOf(tokens_[equals], {"=", ";", "{", "}", "return"})) --equals;
    }
    if (tokens_[equals].is("return") && !pointer.moved) lose(equals, "returns a pointer into it");
    if (!tokens_[equals].is("=") || !isAnyOf(tokens_[expression.end], {";", ",", ")", ":"})) return false;
    int name = equals - 1;
    while (tokens_[name].is("]")) name = tokens_.partnerOf(name) - 1;
    if (tokens_[name].is(")")) --name;
    if (!isName(tokens_[name])) return false;
    const std::optional<int> declaration = declarationOf(tokens_, name);
    if (!declaration) return false;
    if (*declaration == name) noteExtentsOf(name);
    followName(*declaration, {*declaration + 1, scopeAround(tokens_, *declaration).end}, pointer);
    return true;
  }

  bool followArgument(Span expression, const Pointer& pointer) {
    const int bracket = tokens_.enclosing(expression.begin);
    if (!tokens_[bracket].is("(")) return false;
    const std::vector<Span> arguments = tokens_.itemsInside(bracket);
    const auto argument = std::ranges::find(arguments, expression);
    const int name = nameBeforeArguments(tokens_, bracket);
    if (argument == arguments.end() || !isName(tokens_[name])) return false;

    const std::vector<Parameter> parameters = parametersOf(tokens_, tokens_[name].text, argument - arguments.begin());
    const bool builtIn = tokens_[name].text.starts_with("atomic") || tokens_[name].text.starts_with("__");
    if (parameters.empty() && !builtIn && !pointer.moved && !tokens_[name].is("sizeof")) {
      lose(name, fmt::format("hands it to {}, where it cannot be followed", tokens_[name].text));
    }
    for (const Parameter& parameter : parameters) {
      const std::size_t known = uses_.steps.size() + uses_.declarators.size();
      if (!followed_.contains({tokens_[parameter.name].text, parameter.body})) noteExtentsOf(parameter.name);
      followName(parameter.name, parameter.body, pointer);
      const bool edited = uses_.steps.size() + uses_.declarators.size() > known;
      if (edited || callsWithSteps_.contains(parameter.callee)) callsWithSteps_[parameter.callee].insert(name);
    }
    return !parameters.empty();
  }

  const Tokens& tokens_;
  const Trace& trace_;
  std::size_t rank_;
  Uses uses_;
  std::set<std::pair<std::string_view, Span>> followed_;
  /// For each function or macro that would have to change, the calls that hand it this array.
  std::map<int, std::set<int>> callsWithSteps_;
};

/// The names of the other static arrays of the same shape, where they are declared.
std::vector<int> arraysLike(const Tokens& tokens, const Trace& trace, const SharedArray& array) {
  std::vector<int> names;
  for (const SharedArray& other : trace.arrays) {
    const bool alike = other.extents == array.extents && other.elementBytes == array.elementBytes;
    const bool here = other.declaration.file == 0 && other.declaration != array.declaration;
    if (alike && here && !other.dynamic) names.push_back(tokens.at(other.declaration.begin));
  }
  return names;
}

}  // namespace

Uses usesOf(const Tokens& tokens, const Analysis& analysis, const Target& target) {
  if (const std::optional<ExpressionOutline>& expression = analysis.outline.expression) {
    const Span index{tokens.at(expression->index.begin), tokens.at(expression->index.end)};
    return {.steps = {{.index = index}}, .first = tokens.at(expression->whole.begin)};
  }
  const SharedArray& array = analysis.trace.arrays[target.array];
  const int name = tokens.at(array.declaration.begin);
  if (array.declaration.file != 0) return {.obstacle = "it is declared in another file"};
  if (!tokens[name].is(array.name) || tokens.directiveOf(name) != Tokens::none) {
    return {.obstacle = "a macro or a helper declares it"};
  }
  Follower follower(tokens, analysis.trace, target.shape.extents.size());
  if (target.member.empty()) {
    follower.fromArray(name);
    follower.joinSiblings(arraysLike(tokens, analysis.trace, array));
  } else {
    const std::vector<int> members = tokens.find(target.member, membersOf(tokens, array.elementType).value_or(Span{}));
    if (members.empty()) return {.obstacle = fmt::format("{} is not defined in this file", array.elementType)};
    follower.fromMember(name, members.front());
  }
  return std::move(follower).uses();
}

std::optional<Span> membersOf(const Tokens& tokens, std::string_view type) {
  for (const int name : tokens.find(type.substr(0, type.find('<')), tokens.all())) {
    if (tokens[name + 1].is("{") &&
        (tokens[name - 1].is(")") || isAnyOf(tokens[name - 1], {"struct", "class", "union"}))) {
      return tokens.inside(name + 1);
    }
    if (tokens[name - 1].is("}") && tokens[tokens.partnerOf(name - 1) - 1].is("struct")) {
      return tokens.inside(tokens.partnerOf(name - 1));
    }
  }
  return std::nullopt;
}

}  // namespace bankscope::fixing
