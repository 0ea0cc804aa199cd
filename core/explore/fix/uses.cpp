#include "explore/fix/uses.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "explore/fix/consumers.h"
#include "explore/fix/declarations.h"
#include "explore/fix/expressions.h"
#include "explore/fix/structs.h"
#include "explore/fix/types.h"

namespace bankscope::fixing {
namespace {

/// What becomes of a pointer that an expression makes.
struct PointerFlow {
  /// It is stored in a variable or a parameter. Otherwise it goes where tokens cannot follow it: into an integer, an
  /// initializer list or an asm statement.
  bool named = false;
  bool subscripted = false;
  /// The element that it points to is reached with no index, as by `*p`.
  bool dereferenced = false;
  /// It is known to have led to an access, without a run to find that out.
  bool ran = false;

  void add(const PointerFlow& other) {
    named |= other.named;
    subscripted |= other.subscripted;
    dereferenced |= other.dereferenced;
    ran |= other.ran;
  }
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
  UseFinder(const UseSearch& search, std::size_t rank)
      : search_(search), tokens_(search.tokens), rank_(rank), uses_{.first = tokens_.size()} {}

  void fromArray(int name) {
    declare(name, name + 1);
    for (int token = name; !tokens_[name + 1].is("[") && token < tokens_.size() && !tokens_[token].is(";"); ++token) {
      if (tokens_[token].is("[") && isAnyOf(tokens_[token - 1], {")", "]"}))
        uses_.carvedExtents.push_back(tokens_.inside(token));
    }
    const Span scope = scopeAround(tokens_, name);
    // The name may be declared twice in one scope, as in the two arms of an `#if`.
    for (const int other : tokens_.find(tokens_[name].text, {scope.begin, name})) {
      if (declaresName(tokens_, other) && scopeAround(tokens_, other) == scope) forbidForRedeclaration(other);
    }
    if (scope == tokens_.all()) {
      for (const int other : tokens_.find(tokens_[name].text, {name, scope.end})) {
        if (tokens_[other - 1].is("::")) forbidAnyChange(other, "may name it through its namespace");
      }
    }
    followName(name, {name + 1, scope.end}, {});
  }

  void fromMember(int variable, const MemberPath& path) {
    const int member = path.names.back();
    declare(variable, member + 1);
    for (const std::string& type : path.types) {
      if (!uses_.fixedExtents) uses_.fixedExtents = whyStructIsFixed(tokens_, type);
      if (const std::optional<int> function = functionOutside(tokens_, type))
        forbidNewIndices(*function, fmt::format("names a function of {} outside it", type));
    }
    // A member function serves every variable of the type, so those in global memory would change too.
    const Span members = tokens_.inside(tokens_.enclosing(member));
    bool inFunctions = followName(member, members, {}).subscripted;
    const int steps = 2 * static_cast<int>(path.names.size());
    for (const int token : tokens_.find(tokens_[member].text)) {
      if (!isAnyOf(tokens_[token - 1], {".", "->"})) continue;
      if (tokens_[token - 2].is("this") && members.holds(token)) {
        inFunctions = true;
        follow({token - 2, token + 1}, {});
      } else if (isPathAt(token - steps, variable, path)) {
        follow({token - steps, token + 1}, {});
      } else if (!isAnotherMember(token, variable, path)) {
        forbidNewIndices(token, "reaches a member of that name by another way");
        // A new extent reaches it all the same, which is harmless only for a plain element.
        const PointerExpression other = expressionAround(tokens_, {token, token + 1}, {}, rank_);
        if (other.span.begin != token || !other.pointer.element || tokens_[token - 3].is("&"))
          forbidAnyChange(token, "reaches a member of that name by another way");
      }
    }
    if (inFunctions && !uses_.obstacle) uses_.obstacle = uses_.fixedExtents;
    forbidForOtherViews(variable, path);
  }

  /// Adds each of these arrays that reaches a subscript which has to change, so that it gets the same layout.
  void joinSiblings(std::vector<int> names) {
    if (foreignBindings().empty()) return;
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
    for (const auto& [name, tracked] : tracked_) uses_.names.insert(name);
    return std::move(uses_);
  }

 private:
  struct TrackedName {
    Pointer start;
    /// The default is seen only while the name is still being followed, which happens for `p = p + n`.
    PointerFlow flow{.named = true, .subscripted = true};
  };

  /// Whether `variable.outer.member` stands there.
  bool isPathAt(int token, int variable, const MemberPath& path) const {
    return tokens_[token].is(tokens_[variable].text) && std::ranges::all_of(path.names, [&](int name) {
             token += 2;
             return tokens_[token - 1].is(".") && tokens_[token].is(tokens_[name].text);
           });
  }

  /// Whether the name at this token is declared apart from the target, as `s.store.items` is from `s.load.items`.
  bool isAnotherMember(int token, int variable, const MemberPath& path) const {
    int start = token;
    while (tokens_[start - 1].is(".")) start -= 2;
    if (!tokens_[start].is(tokens_[variable].text)) return false;
    const std::optional<MemberPath> other = pathOf(tokens_, path.types.front(), tokens_.textOf({start + 2, token + 1}));
    return other && other->names.back() != path.names.back();
  }

  /// Another member of a union, or a cast of the whole variable, may read the same bytes. The proof sees that only in
  /// code that ran.
  void forbidForOtherViews(int variable, const MemberPath& path) {
    const Span members = tokens_.inside(tokens_.enclosing(path.names.front()));
    const bool overlaps =
        std::ranges::any_of(path.names,
                            [&](int name) { return isUnion(tokens_, tokens_.inside(tokens_.enclosing(name))); }) ||
        !tokens_.find("union", members).empty();
    for (const int token : mentionsOf(tokens_[variable].text, {variable + 1, scopeAround(tokens_, variable).end})) {
      const bool isOtherView = tokens_[token + 1].is(".") ? overlaps && !isPathAt(token, variable, path)
                                                          : overlaps || tokens_[token - 1].is("&");
      if (isOtherView && !ran({token, token + 1}) && !leadsToAccess(token))
        forbidAnyChange(token, "may reach the same bytes by another way, and did not run");
    }
  }

  bool leadsToAccess(int name) {
    const std::optional<bool> leads = search_.leadsToAccess(name);
    if (!leads) uses_.forbidAnyChange("too many addresses in it are taken to find out which of them are used");
    return leads.value_or(false);
  }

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
    if (!mayGoDeeper(name)) return tracked.flow;
    ++depth_;
    PointerFlow flow{.named = true};
    for (const int token : mentions) {
      if (declaresName(tokens_, token)) {
        forbidForRedeclaration(token);
      } else {
        flow.add(follow({token, token + 1}, pointer));
      }
    }
    for (const int token : mentions) {
      if (!tokens_[token + 1].is("=") || tokens_[token - 1].is("*")) continue;
      flow.ran = false;
      if (flow.subscripted) assignmentsToRewrite_.emplace(token + 1, text);
    }
    --depth_;
    return tracked.flow = flow;
  }

  /// Follows one mention of a name, and returns what becomes of the pointer that the name holds.
  PointerFlow follow(Span name, const Pointer& start) {
    if (!tokens_.inDirective(name.begin)) uses_.first = std::min(uses_.first, name.begin);
    const PointerExpression expression = expressionAround(tokens_, name, start, rank_);
    const Pointer& pointer = expression.pointer;
    const std::optional<Assignment> assignment =
        pointer.element ? std::nullopt : assignmentOf(tokens_, expression.span);
    if (assignment && search_.separate.contains(assignment->declaration)) return {};
    if (assignment && pointer.cast && !start.cast && assignment->equals == assignment->declaration + 1)
      uses_.castPointers.push_back({assignment->declaration, name.begin, pointer});
    noteForm(name.begin, expression);
    const std::size_t firstSubscript = uses_.subscripts.size();
    uses_.subscripts.insert(uses_.subscripts.end(), expression.subscripts.begin(), expression.subscripts.end());

    const auto [flow, unexecuted] = followValue(name.begin, start, expression);
    if (unexecuted && !uses_.unexecuted) uses_.unexecuted = name.begin;
    for (Subscript& subscript : std::span(uses_.subscripts).subspan(firstSubscript, expression.subscripts.size())) {
      const bool findsRow = flow.named && !pointer.cast && subscript.dimension + 1 < rank_;
      subscript.kept |= flow.subscripted || findsRow;
      subscript.unexecuted = unexecuted;
    }
    return {.subscripted = !expression.subscripts.empty() || flow.subscripted,
            .dereferenced = flow.dereferenced && !settlesBareElement(name.begin, start, expression, flow),
            .ran = flow.ran};
  }

  void noteForm(int name, const PointerExpression& expression) {
    const Pointer& pointer = expression.pointer;
    if (!pointer.element && tokens_[expression.span.begin - 1].is("+"))
      forbidAnyChange(name, "has an offset to the left of a pointer into it");
    if (pointer.lostRow) forbidNewIndices(name, "chooses one of its rows in several steps");
    if (pointer.cast)
      uses_.castBytes = std::max(uses_.castBytes, std::bit_floor(bytesOfType(tokens_, pointer.castType).value_or(1)));
    const int bracket = expression.span.begin - 2;
    if (tokens_[bracket].is("(") && tokens_[bracket + 1].is("&") && tokens_[tokens_.after(bracket)].is("["))
      uses_.pastMember = name;
  }

  /// An element that is reached with no index must be found by the expression that moved the pointer there. Returns
  /// whether that is this expression.
  bool settlesBareElement(int name, const Pointer& start, const PointerExpression& expression,
                          const PointerFlow& flow) {
    const bool hasColumn = std::ranges::any_of(
        expression.subscripts, [&](const Subscript& each) { return each.cast || each.dimension + 1 == rank_; });
    const bool choosesRow = !start.indirect || expression.pointer.outer.size() > start.outer.size();
    if (flow.subscripted || (flow.named && uses_.advanced)) uses_.barePointer = name;
    if (hasColumn ? flow.subscripted && !expression.pointer.moved : choosesRow) uses_.bareRow = name;
    return hasColumn || choosesRow;
  }

  struct Fate {
    PointerFlow flow;
    bool unexecuted = false;
  };

  Fate followValue(int name, const Pointer& start, const PointerExpression& value) {
    if (value.pointer.element || isAtomicsOperand(tokens_, value.span)) {
      const bool hasRun = ran(value.span);
      if (!hasRun && (value.pointer.cast || isCastByMacro(tokens_, value.span)))
        forbidAnyChange(name, "reaches it through a cast, and did not run");
      if (value.pointer.element && isReturned(tokens_, value.span)) followResult(value);
      if (!start.element) followReferences(name, value);
      return {{.dereferenced = true, .ran = hasRun && !tokens_.inDirective(name)}, !hasRun};
    }
    const std::optional<PointerOperation> operation = operationOn(tokens_, value.span);
    if (!operation) return followPointer(name, value);
    noteReliance(name, value, *operation);
    // In `*p++` the star applies to the whole.
    const int before = value.span.begin - 1;
    return {{.dereferenced = tokens_[isAnyOf(tokens_[before], {"++", "--"}) ? before - 1 : before].is("*")}};
  }

  Fate followPointer(int name, PointerExpression value) {
    if (isReturned(tokens_, value.span)) {
      if (!value.pointer.moved) forbidAnyChange(name, "returns a pointer into it");
      followResult(value);
    }
    value.pointer.indirect = true;
    PointerFlow flow = followAssignment(value);
    if (!flow.named) flow = followArgument(name, value);
    const bool inDoubt = !flow.subscripted || value.pointer.moved;
    const bool unexecuted = inDoubt && !flow.ran && !ran(value.span) && !leadsToAccess(name);
    // The code that did not run may access a whole vector there, or rely on the length of a row.
    if (unexecuted && !flow.subscripted) forbidAnyChange(name, "takes an address in it for code that did not run");
    if (!flow.named) noteEscape(value.span);
    return {flow, unexecuted};
  }

  /// What a function returns stands for one element or vector. A caller that indexes from it would miss the new layout.
  void followResult(const PointerExpression& result) {
    if (!results_.insert(result.span.begin).second || !mayGoDeeper(result.span.begin)) return;
    Pointer start = result.pointer;
    start.moved = start.indirect = true;
    ++depth_;
    for (const Span call : callsOfFunctionAround(tokens_, result.span.begin)) {
      const bool isPlain = start.element && !isReinterpreted(call, start);
      if (!isPlain && follow(call, start).subscripted)
        forbidNewIndices(call.begin, "goes on from an address that a function returns");
    }
    --depth_;
  }

  /// Whether an element's address is taken there, or it is cast to a reference of another type.
  bool isReinterpreted(Span element, Pointer start) const {
    start.cast = false;
    const PointerExpression use = expressionAround(tokens_, element, start, rank_);
    return !use.pointer.element || use.pointer.cast || !use.subscripts.empty();
  }

  /// Each copy of a pointer takes a level of recursion.
  bool mayGoDeeper(int token) {
    constexpr int mostCopies = 64;
    if (depth_ >= mostCopies)
      forbidAnyChange(token, fmt::format("passes a pointer into it on more than {} times", mostCopies));
    return depth_ < mostCopies;
  }

  /// An address may be kept as an integer, as for `ldmatrix`. The proof covers what is added to it in code that ran.
  void noteEscape(Span pointer) {
    if (isStored(tokens_, pointer))
      forbidAnyChange(pointer.begin, "stores a pointer into it, where it cannot be followed");
    const int bracket = tokens_[pointer.begin].is("(") && tokens_[pointer.begin - 1].is("}")
                            ? pointer.begin
                            : tokens_.enclosing(pointer.begin);
    if (tokens_[bracket].is("(") && tokens_[bracket - 1].is("}"))
      forbidAnyChange(pointer.begin, "hands it to a lambda that has no name, where it cannot be followed");
    const std::optional<int> address = definitionAround(tokens_, pointer.begin);
    if (!address || tokens_.inDirective(*address) || !addresses_.insert(*address).second) return;
    for (const int token : tokens_.find(tokens_[*address].text, {*address + 1, scopeAround(tokens_, *address).end})) {
      if (!isAnyOf(tokens_[token + 1], {"+", "^"})) continue;
      uses_.addressOffsets.push_back(sumFrom(tokens_, token + 2));
      if (!ran({token, token + 1}) && !leadsToAccess(token))
        forbidAnyChange(token, "moves an address in it for code that did not run");
    }
  }

  /// A reference to an element stands for that element alone, unless its address is taken or it is cast.
  void followReferences(int name, const PointerExpression& element) {
    Pointer start = element.pointer;
    start.element = start.moved = start.indirect = true;
    start.cast = false;
    for (const int reference : referencesTo(tokens_, element.span)) {
      const auto [known, isNew] = reinterpreted_.try_emplace(reference, false);
      const Span scope{reference + 1, isNew ? scopeAround(tokens_, reference).end : 0};
      for (const int token : tokens_.find(tokens_[reference].text, scope)) {
        if (!isReinterpreted({token, token + 1}, start)) continue;
        known->second = true;
        if (follow({token, token + 1}, start).subscripted) forbidAnyChange(token, "goes on from a reference into it");
      }
      if (known->second && !leadsToAccess(name))
        forbidAnyChange(name, "takes an address in it for code that did not run");
    }
  }

  /// Whether an access was made there. In a macro's body, that must hold wherever the macro is used.
  bool ran(Span expression) const {
    const auto isAtASite = [&](Span span) {
      const SourceRange range = tokens_.rangeOf(span);
      return search_.sites.anySpanning(range.end, range.begin);
    };
    const MacroDefinition* macro = macroAround(tokens_, expression.begin);
    if (macro == nullptr || isAtASite(expression)) return isAtASite(expression);
    return std::ranges::all_of(expansionsOf(tokens_, *macro), [&](int use) { return isAtASite({use, use + 1}); });
  }

  bool pointsIntoARow(const Pointer& pointer) const {
    return !pointer.outer.empty() && pointer.outer.size() + 1 == rank_;
  }

  /// Records how an operation relies on the present layout, which a trial run would not reveal.
  void noteReliance(int name, const PointerExpression& value, PointerOperation operation) {
    if (operation == PointerOperation::SizeOf) note(uses_.fixedExtents, name, "takes its size");
    if (operation == PointerOperation::Subtracted) forbidAnyChange(name, "subtracts with a pointer into it");
    // A new index may need other variables, which the lambda does not capture.
    if (operation == PointerOperation::Captured) forbidNewIndices(name, "captures a pointer into it by name");
    if (operation != PointerOperation::Advanced) return;
    uses_.advanced = true;
    if (value.pointer.outer.size() + 1 < rank_) forbidNewIndices(name, "chooses one of its rows in several steps");
    if (pointsIntoARow(value.pointer))
      uses_.strides.push_back({name, valueAfter(tokens_, value.span.end), false, true});
  }

  PointerFlow followAssignment(const PointerExpression& value) {
    const std::optional<Assignment> assignment = assignmentOf(tokens_, value.span);
    if (!assignment) return {};
    const int name = assignment->declaration;
    int declaratorEnd = name + (tokens_[name + 1].is(")") ? 2 : 1);
    while (tokens_[declaratorEnd].is("[")) declaratorEnd = tokens_.after(declaratorEnd);
    const bool isNew = !tracked_.contains(name);
    if (isNew) declarePointer(name, {name, declaratorEnd}, value.pointer);
    armsFollowed_.insert(assignment->equals);
    PointerFlow flow = followName(name, {name + 1, scopeAround(tokens_, name).end}, value.pointer);
    // The accesses through a variable are this value's only if it can have no other.
    flow.ran &= value.span.begin == declaratorEnd + 1;
    if (isNew && flow.subscripted && tokens_[declaratorEnd].is("=")) {
      assignmentsToRewrite_.emplace(declaratorEnd, tokens_[name].text);
    }
    return flow;
  }

  PointerFlow followArgument(int name, const PointerExpression& value) {
    const std::optional<Argument> argument = argumentOf(tokens_, value.span);
    if (!argument) return {};
    const int call = argument->callee;
    if (pointsIntoARow(value.pointer)) {
      const std::vector<Span> arguments = tokens_.itemsInside(tokens_.enclosing(value.span.begin));
      for (std::size_t place = 0; place < arguments.size(); ++place) {
        if (place != argument->place)
          uses_.strides.push_back({name, arguments[place], multipliesBy(tokens_, {call, place})});
      }
    }
    PointerFlow flow;
    for (const Parameter& parameter : parametersOf(tokens_, tokens_[call].text, argument->place)) {
      const std::size_t declarators = uses_.declarators.size();
      if (!tracked_.contains(parameter.name)) declarePointer(parameter.name, parameter.whole, value.pointer);
      const PointerFlow inside = followName(parameter.name, parameter.body, value.pointer);
      if (parameter.body.size() > 0) flow.add(inside);
      const bool changes = inside.subscripted || uses_.declarators.size() > declarators;
      if (changes || callsToRewrite_.contains(parameter.callee)) callsToRewrite_[parameter.callee].insert(call);
    }
    const bool constructs = !flow.named && (declaresName(tokens_, call) || membersOf(tokens_, tokens_[call].text));
    if (!flow.named && (!value.pointer.moved || constructs) && !tokens_[call].text.starts_with("__")) {
      forbidAnyChange(call, fmt::format("hands it to {}, where it cannot be followed", tokens_[call].text));
    }
    // Another call may have made the function's accesses.
    flow.ran = false;
    return flow;
  }

  const UseSearch& search_;
  const Tokens& tokens_;
  std::size_t rank_;
  Uses uses_;
  int depth_ = 0;
  /// The keys are the tokens that declare the names.
  std::map<int, TrackedName> tracked_;
  /// The returned values whose calls have been followed.
  std::set<int> results_;
  /// The integers that hold an address in it.
  std::set<int> addresses_;
  /// For each reference to an element, whether its address is taken or it is cast.
  std::map<int, bool> reinterpreted_;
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

Uses usesOfName(const UseSearch& search, int declaration, std::size_t rank) {
  UseFinder finder(search, rank);
  finder.fromArray(declaration);
  return std::move(finder).uses();
}

Uses usesOf(const UseSearch& search, const Analysis& analysis, const Target& target) {
  const Tokens& tokens = search.tokens;
  if (const std::optional<ExpressionOutline>& expression = analysis.outline.expression) {
    const Span index{tokens.at(expression->index.begin), tokens.at(expression->index.end)};
    return {.subscripts = {{.index = index}}, .first = tokens.at(expression->whole.begin)};
  }
  const SharedArray& array = analysis.written.trace.arrays[target.array];
  if (!analysis.written.trace.sources.isScript(array.declaration.file))
    return {.obstacle = "it is declared in another file"};
  const int name = tokens.at(array.declaration.bytes->begin);
  if (!tokens[name].is(array.name) || tokens.inDirective(name)) return {.obstacle = "a macro or a helper declares it"};
  UseFinder finder(search, target.shape.extents.size());
  if (target.member.empty()) {
    finder.fromArray(name);
    finder.joinSiblings(arraysLike(tokens, analysis.written.trace, array));
  } else {
    const std::optional<MemberPath> path = pathOf(tokens, array.elementType, target.member);
    if (!path) return {.obstacle = fmt::format("not all of {} is defined in this file", array.elementType)};
    finder.fromMember(name, *path);
  }
  return std::move(finder).uses();
}

}  // namespace bankscope::fixing
