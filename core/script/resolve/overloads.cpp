#include "script/resolve/overloads.h"

#include <algorithm>
#include <ranges>

namespace bankscope::script {
namespace {

bool isGeneric(const Function& function) {
  const auto isDeduced = [](const Variable* parameter) { return parameter->type->isDeduced(); };
  return function.isTemplate() || std::ranges::any_of(function.parameters, isDeduced);
}

bool isStaticMember(const Function& function) {
  const Record* record = function.scope->outer->record;
  return record != nullptr && !function.isMethod && !record->friends->names.contains(function.name);
}

/// Whether one of a struct's `own` functions may hide this one of its base, although their qualifiers differ. Compilers
/// do not agree on that for a static function, or where one has a `&` or `&&` after its parameters.
bool mayBeHidden(const Function& inherited, std::span<const Function* const> own) {
  const auto differs = [&](const Function* each) {
    return (each->reference == RefQualifier::None) != (inherited.reference == RefQualifier::None);
  };
  return isStaticMember(inherited) || (inherited.isMethod && std::ranges::any_of(own, differs));
}

std::uint32_t visibilityIn(const OverloadSet& set, const Function& function) {
  return set.symbol != nullptr ? set.symbol->visibilityOf(function) : function.visibleFrom;
}

Patterns patternsOf(const Function& function, std::size_t arguments) {
  Patterns patterns{&function.descriptor()};
  for (std::size_t at = 0; at < std::min(arguments, function.parameters.size()); ++at)
    patterns.items.push_back(function.parameters[at]->type);
  return patterns;
}

/// Whether functions are looked up in the namespace of some argument's type too.
bool hasAssociatedScopes(std::span<const Argument> arguments) {
  return std::ranges::any_of(arguments, [](const Argument& argument) {
    const Type* type = argument.value.type;
    while (type != nullptr && type->target != nullptr) type = type->target;
    return type != nullptr && (!type->isArithmetic() || type->enumeration != nullptr);
  });
}

/// A bit for each operand whose conversion is of that rank or a better one.
unsigned operandsUpTo(Rank rank, std::span<const Conversion> conversions) {
  unsigned bits = 0;
  for (std::size_t at = 0; at < conversions.size(); ++at) bits |= conversions[at].rank <= rank ? 1U << at : 0;
  return bits;
}

}  // namespace

void Overloads::add(const Symbol& symbol, Frame* frame) {
  partlyLost |= symbol.partlyLost;
  if (functions.empty()) {
    functions = symbol.overloads;
    outer = frame;
    name = &symbol;
    return;
  }
  const auto isKnown = [&](OverloadSet set) {
    return set.functions.data() == symbol.overloads.data() && set.outer == frame;
  };
  if (!isKnown({functions, outer}) && std::ranges::none_of(more, isKnown))
    more.push_back({symbol.overloads, frame, &symbol});
}

std::pair<const Symbol*, const Type*> memberSymbol(const Type* type, std::string_view name) {
  for (; type != nullptr && (type->record != nullptr || type->enumeration != nullptr); type = type->base) {
    const Scope& scope = *(type->record != nullptr ? type->record->scope : type->enumeration->scope);
    const auto found = scope.names.find(name);
    const Symbol* symbol = found != scope.names.end() ? found->second : nullptr;
    // A struct's scope also holds its template parameters, which are no members.
    const bool isParameter = symbol != nullptr && !symbol->lazy && symbol->variable == nullptr &&
                             (symbol->kind == Symbol::Kind::TypeParameter || symbol->kind == Symbol::Kind::Variable);
    if (symbol != nullptr && symbol->kind != Symbol::Kind::Inherited && !isParameter) return {symbol, type};
    if (scope.lostNames.contains(name)) break;
  }
  return {};
}

std::optional<Overloads> methodsOf(const Type* type, std::string_view name, const Value& object) {
  auto [symbol, holder] = memberSymbol(type, name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Function) return std::nullopt;
  Overloads methods{.self = object};
  methods.add(*symbol, holder->frame);
  while (symbol->withInherited) {
    std::tie(symbol, holder) = memberSymbol(holder->base, name);
    methods.partlyLost |= symbol == nullptr;
    if (symbol == nullptr) break;
    methods.add(*symbol, holder->frame);
  }
  return methods;
}

Overloads constructorsOf(const Value& place) {
  const Record& record = *place.type->record;
  return {.functions = record.constructors,
          .outer = place.type->frame,
          .self = place,
          .partlyLost = record.lostConstructor};
}

Choice OverloadResolver::resolve(const Overloads& overloads, std::span<const Argument> arguments, Frame& frame,
                                 const Expr& at) {
  std::uint32_t firstToken = 0;
  Choice choice = choose(overloads, arguments, frame, at, firstToken);
  if (choice.function == nullptr || !choice.function->isTemplate()) return choice;
  std::vector<const Function*> specials;
  const auto gather = [&](std::span<const Function* const> functions) {
    // A specialization above the template belongs to another overload.
    std::ranges::copy_if(functions, std::back_inserter(specials), [&](const Function* each) {
      return each->specializes && (each->nameToken > firstToken || choice.function->visibleFrom == 0);
    });
  };
  gather(overloads.functions);
  for (const OverloadSet& set : overloads.more) gather(set.functions);
  const FunctionInstance instance = templates_.specializeFunction(*choice.function, frame, specials);
  if (!instance.certain) return {Choice::Outcome::Uncertain};
  if (instance.special == nullptr) return choice;
  const Value self = frame.self;
  frame.enter(*instance.special, choice.outer, self);
  choice.outcome = instance.special->body != nullptr ? Choice::Outcome::Found : Choice::Outcome::Unseen;
  choice.function = instance.special;
  return choice;
}

// The built-in operators are candidates too, for operands that are enums or convert to numbers. They are not listed. It
// is enough to know that the script's operator fits some operand better than any of them could.
Choice OverloadResolver::resolveOperator(const Overloads& overloads, std::string_view name,
                                         std::span<const Argument> operands, Frame& frame, const Expr& at) {
  const Choice choice = resolve(overloads, operands, frame, at);
  if (choice.function == nullptr || name == "=" || name == "->") return choice;
  unsigned records = 0;
  unsigned enums = 0;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Value& operand = operands[index].value;
    if (operand.type == nullptr) return choice;
    if (operand.type->kind == TypeKind::Record &&
        conversionOperator(operand, nullptr, name == "!").outcome == Choice::Outcome::None)
      return choice;
    records |= operand.type->kind == TypeKind::Record ? 1U << index : 0;
    enums |= operand.type->enumeration != nullptr ? 1U << index : 0;
  }
  if (records == 0 && (choice.exact & enums) == 0) return {};
  // A scoped enum has no built-in operator but comparisons.
  const auto isScoped = [](const Argument& each) {
    return each.value.type->enumeration != nullptr && each.value.type->enumeration->scoped;
  };
  // Two values of one enum are compared as they are, so only a function for just that enum does better.
  const std::optional<Operator> op = binaryOperatorSpelled(name);
  const bool comparesEnums =
      records == 0 && op && isComparison(*op) && operands.front().value.type == operands.back().value.type;
  if (!comparesEnums && std::ranges::any_of(operands, isScoped)) return choice;
  const bool wins = comparesEnums ? choice.exact == enums && !isGeneric(*choice.function)
                                  : ((choice.standard & records) | (choice.exact & enums)) != 0;
  const bool needsNoUserConversion = choice.standard + 1 == 1U << operands.size();
  return wins && needsNoUserConversion && !choice.mayBeAbsent ? choice : Choice{Choice::Outcome::Uncertain};
}

const Function* OverloadResolver::resolvePrimary(const Overloads& overloads, std::span<const Argument> arguments,
                                                 Frame& frame, const Expr& at) {
  std::uint32_t firstToken = 0;
  const Choice choice = choose(overloads, arguments, frame, at, firstToken);
  return choice.outcome == Choice::Outcome::Found ? choice.function : nullptr;
}

/// `firstToken` is set to where the chosen function is first declared.
Choice OverloadResolver::choose(const Overloads& overloads, std::span<const Argument> arguments, Frame& frame,
                                const Expr& at, std::uint32_t& firstToken) {
  std::vector<Candidate> candidates;
  // A template may be in a missing header, and only its specializations here.
  const bool onlySpecials = std::ranges::all_of(overloads.functions, &Function::specializes) && overloads.more.empty();
  const Function* lastTried = nullptr;
  const auto isCandidate = [onlySpecials](const Function* function) { return !function->specializes || onlySpecials; };
  const auto gather = [&](OverloadSet set) {
    for (const Function* function : set.functions | std::views::filter(isCandidate)) {
      Candidate candidate{.function = lastTried = function, .outer = set.outer};
      if (!tryCandidate(candidate, overloads, arguments, frame)) continue;
      candidate.visibleFrom = visibilityIn(set, *function);
      addCandidate(candidates, std::move(candidate));
    }
  };
  gather({overloads.functions, overloads.outer, overloads.name});
  for (const OverloadSet& set : overloads.more) gather(set);
  if (candidates.empty()) return {};

  // C++ does not see a function that is declared below the call, except through an argument's namespace from inside a
  // template. A paste may be in any order, though, so such a function is taken if there is no other.
  const auto isBelow = [&](const Candidate& each) { return each.visibleFrom > at.id; };
  const bool hasOneAbove = !std::ranges::all_of(candidates, isBelow);
  if (hasOneAbove && std::ranges::any_of(candidates, isBelow) &&
      !(overloads.inTemplate && hasAssociatedScopes(arguments)))
    std::erase_if(candidates, isBelow);
  const Candidate* best = candidates.size() == 1 ? candidates.data() : bestOf(candidates, overloads);
  if (best == nullptr || overloads.partlyLost || (hasOneAbove && isBelow(*best))) return {Choice::Outcome::Uncertain};
  if (best->outer != overloads.outer && mayBeHidden(*best->function, overloads.functions))
    return {Choice::Outcome::Uncertain};
  if (!best->deduced) return {Choice::Outcome::Unseen};
  firstToken = best->firstToken;
  if (best->function != lastTried || !overloads.more.empty()) {
    // Later candidates have overwritten the frame, so set it up again.
    Candidate again{.function = best->function, .outer = best->outer};
    tryCandidate(again, overloads, arguments, frame);
  }
  Choice choice{best->function->body != nullptr ? Choice::Outcome::Found : Choice::Outcome::Unseen, best->function,
                best->outer};
  choice.mayBeAbsent = best->enabled == Verdict::Maybe || isBelow(*best);
  if (overloads.isOperator) {
    choice.exact = operandsUpTo(Rank::Exact, best->conversions);
    choice.standard = operandsUpTo(Rank::Standard, best->conversions);
  }
  return choice;
}

/// Sets up `frame` with the function's template arguments, and finds the conversions. Returns false if the function
/// cannot take these arguments.
bool OverloadResolver::tryCandidate(Candidate& candidate, const Overloads& overloads,
                                    std::span<const Argument> arguments, Frame& frame) {
  const Function& function = *candidate.function;
  const bool takesFirst = overloads.isOperator && function.isMethod;
  const std::span<const Argument> passed = arguments.subspan(takesFirst ? 1 : 0);
  const auto& parameters = function.parameters;
  const bool tooFew = passed.size() < parameters.size() && parameters[passed.size()]->initializer == nullptr;
  const bool isPlain = !function.isTemplate() && !function.specializes;
  m_.threads.spend(1);
  if (tooFew || (passed.size() > parameters.size() && !function.isVariadic) || (overloads.onlyTemplates && isPlain) ||
      (overloads.isImplicit && function.isExplicit))
    return false;
  m_.threads.spend(7 + function.descriptor().slots / 2);
  frame.enter(function, candidate.outer, takesFirst ? arguments.front().value : overloads.self);
  candidate.firstToken = function.nameToken;
  return (isPlain || bindTemplate(candidate, overloads, passed, frame)) &&
         convertArguments(candidate, overloads, arguments, frame);
}

bool OverloadResolver::bindTemplate(Candidate& candidate, const Overloads& overloads,
                                    std::span<const Argument> arguments, Frame& frame) {
  const Function& function = *candidate.function;
  const std::span<const Value> given = overloads.templateArguments;
  if (function.specializes) {
    const auto mayBeSame = [&](const Value& argument, const Expr* pattern) {
      return sameArgument(argument, evaluator_.typeOrValueIn(frame, *pattern)) != Verdict::No;
    };
    return given.empty() || std::ranges::equal(given, function.pattern, mayBeSame);
  }
  const auto& generic = function.descriptor().parameters;
  const auto isOfItsKind = [](const Value& argument, const TemplateParameter& parameter) {
    return argument.type == nullptr || argument.type->kind == TypeKind::Unknown ||
           (argument.role == Role::Type) == (parameter.type == nullptr);
  };
  if (given.size() > generic.size() || !std::equal(given.begin(), given.end(), generic.begin(), isOfItsKind))
    return false;
  templates_.bind(frame, given);
  const Verdict deduced = templates_.deduceFromCall(function, arguments, frame);
  candidate.deduced = deduced == Verdict::Yes;
  if (deduced != Verdict::Yes) {
    candidate.enabled = Verdict::Maybe;
    return deduced == Verdict::Maybe;
  }
  if (!templates_.complete(frame)) return false;
  candidate.enabled = templates_.isEnabled(function, frame);
  return candidate.enabled != Verdict::No;
}

/// A prototype and its definition make one candidate.
void OverloadResolver::addCandidate(std::vector<Candidate>& candidates, Candidate candidate) {
  m_.threads.spend(std::ssize(candidates));
  const auto known =
      std::ranges::find_if(candidates, [&](const Candidate& each) { return redeclares(each, candidate); });
  if (known == candidates.end()) {
    candidates.push_back(std::move(candidate));
    return;
  }
  candidate.visibleFrom = known->visibleFrom = std::min(known->visibleFrom, candidate.visibleFrom);
  candidate.firstToken = known->firstToken = std::min(known->firstToken, candidate.firstToken);
  if (known->function->body == nullptr) *known = std::move(candidate);
}

bool OverloadResolver::redeclares(const Candidate& a, const Candidate& b) {
  const Function& one = *a.function;
  const Function& other = *b.function;
  if (&one == &other) return a.outer == b.outer;
  if ((one.body != nullptr && other.body != nullptr) || one.isDefaultedOrDeleted || other.isDefaultedOrDeleted ||
      one.parameters.size() != other.parameters.size() || one.isVariadic != other.isVariadic ||
      one.descriptor().parameters.size() != other.descriptor().parameters.size())
    return false;
  const auto mayBeSame = [](const Conversion& x, const Conversion& y) {
    return x.parameter == y.parameter || x.parameter == nullptr || y.parameter == nullptr ||
           sameType(x.parameter, y.parameter) != Verdict::No;
  };
  const Patterns left = patternsOf(one, one.parameters.size());
  const Patterns right = patternsOf(other, one.parameters.size());
  return std::ranges::equal(a.conversions, b.conversions, mayBeSame) &&
         (!one.isTemplate() || (hasMoreSpecializedParameters(left, right) != Verdict::Yes &&
                                hasMoreSpecializedParameters(right, left) != Verdict::Yes));
}

Verdict OverloadResolver::isBetter(const Candidate& a, const Candidate& b, const Overloads& overloads) const {
  if (!a.deduced || !b.deduced) return Verdict::Maybe;
  bool better = false;
  bool mayBeBetter = false;
  bool open = false;
  for (std::size_t at = 0; at < a.conversions.size(); ++at) {
    const Conversion& theirs = b.conversions[at];
    const Comparison comparison = compare(a.conversions[at], theirs, m_.reporter.stream());
    if (comparison == Comparison::Worse) return Verdict::No;
    better |= comparison == Comparison::Better;
    open |= comparison == Comparison::Unknown;
    // Whatever an unknown type is, it cannot fit better than exactly.
    const Type* own = a.conversions[at].parameter;
    const bool isPerfect =
        theirs.rank == Rank::Exact && !theirs.addsQualifiers &&
        (own == nullptr || own->kind != TypeKind::Reference || theirs.parameter == nullptr ||
         theirs.parameter->kind != TypeKind::Reference || own->pointee.includes(theirs.parameter->pointee));
    mayBeBetter |= comparison == Comparison::Unknown && !isPerfect;
  }
  const Verdict best = open ? Verdict::Maybe : Verdict::Yes;
  if (better || mayBeBetter) return best;
  const Function& one = *a.function;
  const Function& other = *b.function;
  if (isGeneric(one) != isGeneric(other)) return best & verdictOf(isGeneric(other));
  if (!isGeneric(one)) {
    // A member hides the base's function of the same signature.
    const bool hides = a.outer != b.outer && a.outer != nullptr && b.outer != nullptr && a.outer->type != nullptr &&
                       a.outer->type->derivesFrom(b.outer->type);
    return best & verdictOf(hides);
  }
  if (overloads.isOperator && one.isMethod != other.isMethod) return Verdict::Maybe;
  const std::size_t passed = a.conversions.size() - (overloads.isOperator && !one.isMethod ? 0 : 1);
  return best & hasMoreSpecializedParameters(patternsOf(one, passed), patternsOf(other, passed));
}

/// The only candidate that may be better than all others, or null if there are several or none.
const OverloadResolver::Candidate* OverloadResolver::bestOf(std::span<const Candidate> candidates,
                                                            const Overloads& overloads) {
  // A candidate rules another out only if it surely can take the arguments, or at least whenever the other can.
  const auto isViableWith = [&](const Candidate& rival, const Candidate& one) {
    const auto follows = [&](const Conversion& theirs, const Conversion& own) {
      return theirs.rank != Rank::Unknown || compare(theirs, own, m_.reporter.stream()) == Comparison::Same;
    };
    return rival.enabled == Verdict::Yes && std::ranges::equal(rival.conversions, one.conversions, follows);
  };
  const auto mayWin = [&](const Candidate& one) {
    return std::ranges::all_of(candidates, [&](const Candidate& rival) {
      m_.threads.spend(2 * std::ssize(one.conversions));
      return &rival == &one || !isViableWith(rival, one) || isBetter(one, rival, overloads) != Verdict::No;
    });
  };
  const auto winner = std::ranges::find_if(candidates, mayWin);
  return winner != candidates.end() && std::none_of(winner + 1, candidates.end(), mayWin) ? &*winner : nullptr;
}

}  // namespace bankscope::script
