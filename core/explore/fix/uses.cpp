#include "explore/fix/uses.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "explore/fix/consumers.h"
#include "explore/fix/declarations.h"
#include "explore/fix/expressions.h"
#include "explore/fix/structs.h"

namespace bankscope::fixing {
namespace {

/// What becomes of a pointer that an expression makes.
enum class PointerFlow : std::uint8_t {
  /// It goes where tokens cannot follow it: into an integer, an initializer list or an asm statement.
  Escapes,
  /// It is stored in a variable or a parameter that is never subscripted.
  Named,
  /// It is stored in a variable or a parameter that is subscripted later.
  Subscripted,
};

/// A call or an assignment that may bind other data to a pointer whose subscripts have to change. If `sum(tile)` makes
/// the fix rewrite the body of `sum`, then `sum(other)` is one.
struct ForeignBinding {
  int token = 0;
  Span values;
  std::string what;
};

/// Finds a target's uses. It follows each pointer into the target through assignments and calls, like an escape
/// analysis.
class UseFinder {
 public:
  UseFinder(const Tokens& tokens, const SiteIndex& sites, std::size_t rank, const LeadsToAccess& leadsToAccess)
      : tokens_(tokens), sites_(sites), rank_(rank), leadsToAccess_(leadsToAccess), uses_{.first = tokens.size()} {}

  void fromArray(int name) {
    declare(name, name + 1);
    const Span scope = scopeAround(tokens_, name);
    // The name may be declared twice in one scope, as in the two arms of an `#if`.
    for (const int other : tokens_.find(tokens_[name].text, {scope.begin, name})) {
      if (declaresName(tokens_, other) && scopeAround(tokens_, other) == scope) forbidForRedeclaration(other);
    }
    followName(name, {name + 1, scope.end}, {});
  }

  void fromMember(int variable, const std::string& type, int member) {
    declare(variable, member + 1);
    uses_.fixedExtents = whyStructIsFixed(tokens_, type);
    const Span members = *membersOf(tokens_, type);
    // A member function serves every variable of the type, so those in global memory would change too.
    bool inFunctions = followName(member, members, {}) == PointerFlow::Subscripted;
    for (const int token : tokens_.find(tokens_[member].text)) {
      if (!isAnyOf(tokens_[token - 1], {".", "->"})) continue;
      const bool own = tokens_[token - 2].is("this") && members.holds(token);
      inFunctions |= own;
      if (own || tokens_[token - 2].is(tokens_[variable].text)) {
        follow({token - 2, token + 1}, {});
      } else {
        forbidNewIndices(token, "reaches a member of that name by another way");
      }
    }
    if (const std::optional<int> function = functionOutside(tokens_, type)) {
      forbidNewIndices(*function, fmt::format("names a function of {} outside it", type));
    }
    if (inFunctions && !uses_.obstacle) uses_.obstacle = uses_.fixedExtents;
    forbidForOtherViews(variable, members, member);
  }

  /// Another member of a union, or a cast of the whole variable, may read the same bytes. The proof sees that only in
  /// code that ran.
  void forbidForOtherViews(int variable, Span members, int member) {
    const bool overlaps = isUnion(tokens_, members) || !tokens_.find("union", members).empty();
    for (const int token : mentionsOf(tokens_[variable].text, {variable + 1, scopeAround(tokens_, variable).end})) {
      const bool isMember = tokens_[token + 1].is(".");
      const bool isOtherView =
          isMember ? overlaps && !tokens_[token + 2].is(tokens_[member].text) : overlaps || tokens_[token - 1].is("&");
      if (isOtherView && !isAtASite({token, token + 1}) && !leadsToAccess_(token))
        forbidAnyChange(token, "may reach the same bytes by another way, and did not run");
    }
  }

  /// Adds each of these arrays that reaches a subscript which has to change, so that it gets the same layout.
  void joinSiblings(std::vector<int> names) {
    const auto isBound = [&](int name) {
      return std::ranges::any_of(foreignBindings(), [&](const ForeignBinding& binding) {
        const std::vector<int> mentions = tokens_.find(tokens_[name].text, binding.values);
        return !mentions.empty() && declarationOf(tokens_, mentions.front()) == name;
      });
    };
    for (auto name = names.begin(); (name = std::ranges::find_if(names, isBound)) != names.end(); names.erase(name)) {
      uses_.siblings.emplace_back(tokens_[*name].text);
      fromArray(*name);
    }
  }

  Uses uses() && {
    for (const ForeignBinding& binding : foreignBindings()) forbidNewIndices(binding.token, binding.what);
    return std::move(uses_);
  }

 private:
  struct TrackedName {
    Pointer start;
    /// The default is seen only while the name is still being followed, which happens for `p = p + n`.
    PointerFlow flow = PointerFlow::Subscripted;
  };

  void note(std::optional<std::string>& reason, int token, std::string_view what) const {
    if (!reason) reason = fmt::format("line {} {}", tokens_.lineOf(token), what);
  }

  /// Records why the subscripts cannot be rewritten.
  void forbidNewIndices(int token, std::string_view what) { note(uses_.obstacle, token, what); }
  void forbidForRedeclaration(int name) {
    forbidNewIndices(name, fmt::format("declares another {}", tokens_[name].text));
  }

  /// Records why neither the subscripts nor the extents can change.
  void forbidAnyChange(int token, std::string_view what) {
    forbidNewIndices(token, what);
    note(uses_.fixedExtents, token, what);
  }

  std::vector<ForeignBinding> foreignBindings() const {
    std::vector<ForeignBinding> all;
    for (const auto& [callee, reached] : callsToRewrite_) {
      for (const int call : tokens_.find(tokens_[callee].text)) {
        if (call == callee || reached.contains(call) || declaresName(tokens_, call)) continue;
        int bracket = call;
        while (bracket < tokens_.size() && !isAnyOf(tokens_[bracket], {"(", ";"})) ++bracket;
        all.push_back({call, tokens_[bracket].is("(") ? tokens_.inside(bracket) : Span{},
                       fmt::format("calls {} with something else", tokens_[call].text)});
      }
    }
    for (const auto& [equals, pointer] : assignmentsToRewrite_) {
      const Span value = tokens_.withoutBrackets(valueAfter(tokens_, equals));
      const auto arms = 1 + countOutsideBrackets(tokens_, value, "?");
      if (std::cmp_greater_equal(armsFollowed_.count(equals), arms)) continue;
      if (isAnyOf(tokens_[value.begin], {"nullptr", "NULL", "0"})) continue;
      all.push_back({equals, value, fmt::format("points {} at something else", pointer)});
    }
    return all;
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

  /// Notes the extents that the type of a pointer repeats: `float t[8][9]`, `float (*t)[9]`.
  void declarePointer(int name, Span declarator, const Pointer& pointer) {
    const std::vector<int> brackets = tokens_.find("[", declarator);
    if (!brackets.empty()) {
      uses_.declarators.push_back(extentsFrom(brackets.front()));
    } else if (!pointer.cast && pointer.outer.size() + 1 < rank_ && hasAliasedType(tokens_, name)) {
      note(uses_.fixedExtents, name, "repeats its extents through the name of a type");
    }
  }

  /// Finds the mentions of a name in a scope, and in the bodies of the macros that are used there.
  std::vector<int> mentionsOf(std::string_view name, Span scope) {
    std::vector<int> mentions = tokens_.find(name, scope);
    std::erase_if(mentions,
                  [&](int token) { return tokens_.directiveOf(token) != tokens_.directiveOf(scope.begin - 1); });
    for (const MacroDefinition& macro : tokens_.macros()) {
      const std::vector<int> inBody = tokens_.find(name, macro.body);
      const bool shadowed = macro.parameters && !tokens_.find(name, tokens_.inside(*macro.parameters)).empty();
      if (inBody.empty() || shadowed) continue;
      const std::vector<int> expansions = expansionsOf(tokens_, macro);
      const auto inScope = [&](int token) { return scope.holds(token); };
      if (std::ranges::none_of(expansions, inScope)) continue;
      if (const auto outside = std::ranges::find_if_not(expansions, inScope); outside != expansions.end()) {
        forbidNewIndices(*outside, fmt::format("uses {} elsewhere", tokens_[macro.name].text));
      }
      mentions.insert(mentions.end(), inBody.begin(), inBody.end());
    }
    // No array or pointer is called, so that is a macro of the same name.
    std::erase_if(mentions, [&](int token) {
      return isAnyOf(tokens_[token - 1], {".", "->", "::"}) || tokens_[token + 1].is("(");
    });
    return mentions;
  }

  PointerFlow followName(int name, Span scope, const Pointer& pointer) {
    const std::string_view text = tokens_[name].text;
    const auto [entry, isNew] = tracked_.try_emplace(name, TrackedName{pointer});
    TrackedName& tracked = entry->second;
    if (!isNew) {
      const std::vector<Span>& known = tracked.start.outer;
      for (std::size_t dimension = 0; dimension < std::min(known.size(), pointer.outer.size()); ++dimension) {
        if (tokens_.textOf(known[dimension]) != tokens_.textOf(pointer.outer[dimension])) {
          uses_.ambiguousDimensions.insert(dimension);
        }
      }
      return tracked.flow;
    }
    std::vector<int> mentions = mentionsOf(text, scope);
    std::erase(mentions, name);
    // Each copy of a pointer takes a level of recursion.
    constexpr int mostCopies = 64;
    if (depth_ >= mostCopies) {
      forbidAnyChange(name, fmt::format("passes a pointer into it on more than {} times", mostCopies));
      return tracked.flow;
    }
    ++depth_;
    PointerFlow flow = PointerFlow::Named;
    for (const int token : mentions) {
      if (declaresName(tokens_, token)) {
        forbidForRedeclaration(token);
      } else if (follow({token, token + 1}, pointer)) {
        flow = PointerFlow::Subscripted;
      }
    }
    for (const int token : mentions) {
      if (flow == PointerFlow::Subscripted && tokens_[token + 1].is("=") && !tokens_[token - 1].is("*")) {
        assignmentsToRewrite_.emplace(token + 1, text);
      }
    }
    --depth_;
    return tracked.flow = flow;
  }

  /// Follows one mention of a name. Returns whether it is subscripted, either here or later through another pointer.
  bool follow(Span name, const Pointer& start) {
    if (!tokens_.inDirective(name.begin)) uses_.first = std::min(uses_.first, name.begin);
    PointerExpression expression = expressionAround(tokens_, name, start, rank_);
    const std::size_t firstSubscript = uses_.subscripts.size();
    uses_.subscripts.insert(uses_.subscripts.end(), expression.subscripts.begin(), expression.subscripts.end());
    const std::size_t lastSubscript = uses_.subscripts.size();

    PointerFlow flow = PointerFlow::Escapes;
    bool unexecuted = false;
    if (expression.pointer.element || isAtomicsOperand(tokens_, expression.span)) {
      unexecuted = !tokens_.inDirective(name.begin) && !isAtASite(expression.span);
      if (unexecuted && (expression.pointer.cast || isCastByMacro(tokens_, expression.span))) {
        forbidAnyChange(name.begin, "reaches it through a cast, and did not run");
      }
    } else if (const std::optional<PointerOperation> operation = operationOn(tokens_, expression.span)) {
      noteReliance(name.begin, *operation);
    } else {
      if (isReturned(tokens_, expression.span) && !expression.pointer.moved)
        forbidAnyChange(name.begin, "returns a pointer into it");
      expression.pointer.indirect = true;
      flow = followAssignment(expression);
      if (flow == PointerFlow::Escapes) flow = followArgument(expression);
      const bool inDoubt = flow != PointerFlow::Subscripted || expression.pointer.moved;
      unexecuted = inDoubt && !isAtASite(expression.span) && !leadsToAccess_(name.begin);
      // The code that did not run may access a whole vector there, or rely on the length of a row.
      if (unexecuted && flow != PointerFlow::Subscripted)
        forbidAnyChange(name.begin, "takes an address in it for code that did not run");
    }
    for (std::size_t index = firstSubscript; index < lastSubscript; ++index) {
      Subscript& subscript = uses_.subscripts[index];
      const bool findsRow = flow == PointerFlow::Named && !expression.pointer.cast && subscript.dimension + 1 < rank_;
      subscript.kept = flow == PointerFlow::Subscripted || findsRow;
      subscript.unexecuted = unexecuted;
    }
    return lastSubscript > firstSubscript || flow == PointerFlow::Subscripted;
  }

  bool isAtASite(Span expression) const {
    const SourceRange range = tokens_.rangeOf(expression);
    return !sites_.spanning(range.end, range.begin).empty();
  }

  /// Records how an operation relies on the present layout, which a trial run would not reveal.
  void noteReliance(int name, PointerOperation operation) {
    if (operation == PointerOperation::SizeOf) note(uses_.fixedExtents, name, "takes its size");
    if (operation == PointerOperation::Subtracted) forbidAnyChange(name, "subtracts with a pointer into it");
    // A new index may need other variables, which the lambda does not capture.
    if (operation == PointerOperation::Captured) forbidNewIndices(name, "captures a pointer into it by name");
    uses_.advanced |= operation == PointerOperation::Advanced;
  }

  PointerFlow followAssignment(const PointerExpression& value) {
    const std::optional<Assignment> assignment = assignmentOf(tokens_, value.span);
    if (!assignment) return PointerFlow::Escapes;
    const int name = assignment->declaration;
    int declaratorEnd = name + (tokens_[name + 1].is(")") ? 2 : 1);
    while (tokens_[declaratorEnd].is("[")) declaratorEnd = tokens_.after(declaratorEnd);
    const bool isNew = !tracked_.contains(name);
    if (isNew) declarePointer(name, {name, declaratorEnd}, value.pointer);
    armsFollowed_.insert(assignment->equals);
    const PointerFlow flow = followName(name, {name + 1, scopeAround(tokens_, name).end}, value.pointer);
    if (isNew && flow == PointerFlow::Subscripted && tokens_[declaratorEnd].is("=")) {
      assignmentsToRewrite_.emplace(declaratorEnd, tokens_[name].text);
    }
    return flow;
  }

  PointerFlow followArgument(const PointerExpression& value) {
    const std::optional<Argument> argument = argumentOf(tokens_, value.span);
    if (!argument) return PointerFlow::Escapes;
    const int call = argument->callee;
    PointerFlow flow = PointerFlow::Escapes;
    for (const Parameter& parameter : parametersOf(tokens_, tokens_[call].text, argument->place)) {
      const std::size_t declarators = uses_.declarators.size();
      if (!tracked_.contains(parameter.name)) declarePointer(parameter.name, parameter.whole, value.pointer);
      const PointerFlow inside = followName(parameter.name, parameter.body, value.pointer);
      if (parameter.body.size() > 0) flow = std::max(flow, inside);
      const bool changes = inside == PointerFlow::Subscripted || uses_.declarators.size() > declarators;
      if (changes || callsToRewrite_.contains(parameter.callee)) callsToRewrite_[parameter.callee].insert(call);
    }
    if (flow == PointerFlow::Escapes && !value.pointer.moved && !tokens_[call].text.starts_with("__")) {
      forbidAnyChange(call, fmt::format("hands it to {}, where it cannot be followed", tokens_[call].text));
    }
    return flow;
  }

  const Tokens& tokens_;
  const SiteIndex& sites_;
  std::size_t rank_;
  const LeadsToAccess& leadsToAccess_;
  Uses uses_;
  int depth_ = 0;
  /// The keys are the tokens that declare the names.
  std::map<int, TrackedName> tracked_;
  /// For each function or macro that would have to change, the calls that hand it this array.
  std::map<int, std::set<int>> callsToRewrite_;
  /// The `=` of each assignment to a pointer whose subscripts would have to change, and that pointer's name.
  std::map<int, std::string_view> assignmentsToRewrite_;
  /// Holds an assignment's `=` once for each of its values that points into this array. With `?:` there can be several.
  std::multiset<int> armsFollowed_;
};

/// Finds the declarations of the script's other static arrays that have the same shape.
std::vector<int> arraysLike(const Tokens& tokens, const Trace& trace, const SharedArray& array) {
  std::vector<int> names;
  for (const SharedArray& other : trace.arrays) {
    const bool alike = other.extents == array.extents && other.elementBytes == array.elementBytes;
    const bool here = trace.sources.isScript(other.declaration.file) && other.declaration != array.declaration;
    if (alike && here && !other.dynamic) names.push_back(tokens.at(other.declaration.bytes->begin));
  }
  return names;
}

}  // namespace

Uses usesOf(const Tokens& tokens, const SiteIndex& sites, const Analysis& analysis, const Target& target,
            const LeadsToAccess& leadsToAccess) {
  if (const std::optional<ExpressionOutline>& expression = analysis.outline.expression) {
    const Span index{tokens.at(expression->index.begin), tokens.at(expression->index.end)};
    return {.subscripts = {{.index = index}}, .first = tokens.at(expression->whole.begin)};
  }
  const SharedArray& array = analysis.written.trace.arrays[target.array];
  if (!analysis.written.trace.sources.isScript(array.declaration.file))
    return {.obstacle = "it is declared in another file"};
  const int name = tokens.at(array.declaration.bytes->begin);
  if (!tokens[name].is(array.name) || tokens.inDirective(name)) return {.obstacle = "a macro or a helper declares it"};
  UseFinder finder(tokens, sites, target.shape.extents.size(), leadsToAccess);
  if (target.member.empty()) {
    finder.fromArray(name);
    finder.joinSiblings(arraysLike(tokens, analysis.written.trace, array));
  } else {
    const std::vector<int> members = tokens.find(target.member, membersOf(tokens, array.elementType).value_or(Span{}));
    if (members.empty()) return {.obstacle = fmt::format("{} is not defined in this file", array.elementType)};
    // Member functions may mention the member above its declaration, so take the least deeply nested mention.
    finder.fromMember(name, array.elementType,
                      std::ranges::min(members, {}, [&](int token) { return tokens.enclosing(token); }));
  }
  return std::move(finder).uses();
}

}  // namespace bankscope::fixing
