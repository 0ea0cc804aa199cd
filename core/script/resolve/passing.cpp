#include <algorithm>
#include <functional>

#include "script/resolve/overloads.h"

// How arguments are passed to one function: its parameters' types, and the conversions that the script defines.

namespace bankscope::script {
namespace {

/// Whether both are numbers, but of different kinds or sizes.
bool differentNumbers(const Type& a, const Type& b) {
  return a.isArithmetic() && b.isArithmetic() && (a.kind != b.kind || a.size != b.size);
}

/// Whether C++ deduces a template argument from this parameter. The argument must then fit without a conversion.
bool isDeducedFrom(const Expr& parameter, const FrameDescriptor& generic, std::size_t given) {
  const auto index = parameterNamedBy(parameter.core(), generic);
  if (index) return *index >= given;
  const Expr& core = parameter.core();
  return core.symbol != nullptr && core.symbol->record != nullptr &&
         std::ranges::any_of(core.items, [&](const Expr* item) { return isDeducedFrom(*item, generic, given); });
}

/// `pattern` with `actual` in the place of its `auto`.
Value substituted(TypeTable& types, const Expr& pattern, Value actual) {
  if (pattern.kind == ExprKind::Volatile) {
    actual = substituted(types, *pattern.left, actual);
    actual.isVolatile = true;
  } else if (pattern.kind == ExprKind::PointerTo && actual.type->isPointer()) {
    const Value inner = substituted(types, *pattern.left, Value::ofType(actual.type->target, actual.type->pointee));
    if (inner.type == nullptr) return inner;
    actual.type = types.pointerTo(inner.type, inner.qualifiers());
  } else if (pattern.kind != ExprKind::Auto && actual.type->kind != TypeKind::Unknown &&
             actual.type->kind != TypeKind::Closure) {
    return {};
  }
  actual.isConst = actual.isConst || pattern.constant;
  return actual;
}

/// What a call of a function with this result type gives.
Argument resultOfType(const Value& result) {
  Value value{.type = result.type};
  if (result.type->kind != TypeKind::Reference) return {value};
  value = Memory::pointee(value);
  if (result.type->isRvalue) value.category = Category::Expiring;
  return {value};
}

}  // namespace

Value deducedType(TypeTable& types, const Expr& pattern, const Value& initializer) {
  if (pattern.kind != ExprKind::ReferenceTo)
    return substituted(types, pattern, Value::ofType(types.decayed(initializer.type, initializer.qualifiers())));
  Value target = substituted(types, *pattern.left, Value::ofType(initializer.type, initializer.qualifiers()));
  if (target.type == nullptr) return target;
  const bool forwards = pattern.left->kind == ExprKind::Auto && !pattern.left->constant && initializer.isLvalue();
  return Value::ofType(types.referenceTo(target.type, target.qualifiers(), pattern.rvalue && !forwards));
}

/// Null if the parameter is `auto` and the argument does not fit it.
const Type* OverloadResolver::parameterType(const Variable& parameter, const Argument& argument, Frame& frame) {
  if (parameter.type->isDeduced())
    return argument.isList() ? m_.types.unknownFor(untrackedReason)
                             : deducedType(m_.types, *parameter.type, argument.value).type;
  const Value type = evaluator_.typeIn(frame, *parameter.type);
  return m_.types.decayed(type.type, type.qualifiers());
}

bool OverloadResolver::convertArguments(Candidate& candidate, const Overloads& overloads,
                                        std::span<const Argument> arguments, Frame& frame) {
  const Function& function = *candidate.function;
  std::vector<Conversion>& conversions = candidate.conversions;
  conversions.reserve(arguments.size() + 1);
  if (!overloads.isOperator || function.isMethod) {
    const Value& object = overloads.isOperator ? arguments.front().value : overloads.self;
    const bool takesObject = function.isMethod && object.type != nullptr && object.isPlace();
    const std::optional<Conversion> conversion = takesObject ? objectConversion(function, object) : Conversion{};
    if (!conversion) return false;
    conversions.push_back(*conversion);
    if (overloads.isOperator) arguments = arguments.subspan(1);
  }
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const Argument& argument = arguments[at];
    if (at >= function.parameters.size() || !candidate.deduced) {
      conversions.push_back({candidate.deduced ? Rank::Ellipsis : Rank::Unknown});
      continue;
    }
    const std::optional<Conversion> conversion = convertArgument(*function.parameters[at], overloads, argument, frame);
    if (!conversion) return false;
    conversions.push_back(*conversion);
  }
  return true;
}

std::optional<Conversion> OverloadResolver::convertArgument(const Variable& parameter, const Overloads& overloads,
                                                            const Argument& argument, Frame& frame) {
  const Type* wanted = parameterType(parameter, argument, frame);
  if (wanted == nullptr ||
      (overloads.besideBuiltin && !argument.isList() && differentNumbers(*wanted, *argument.value.type)))
    return std::nullopt;
  std::optional<Conversion> conversion = passing(argument, wanted, overloads.isImplicit);
  if (!conversion || (conversion->rank == Rank::UserDefined &&
                      isDeducedFrom(*parameter.type, *frame.descriptor, overloads.templateArguments.size())))
    return std::nullopt;
  conversion->written = parameter.type;
  return conversion;
}

std::optional<Conversion> OverloadResolver::objectConversion(const Function& method, const Value& object) {
  const Qualifiers qualifiers{method.isConst, method.isVolatile};
  if (!qualifiers.includes(object.qualifiers())) return std::nullopt;
  if (method.reference == RefQualifier::Rvalue && object.isLvalue()) return std::nullopt;
  if (method.reference == RefQualifier::Lvalue && !object.isLvalue() && !method.isConst) return std::nullopt;
  return Conversion{
      .parameter = m_.types.referenceTo(object.type, qualifiers, method.reference == RefQualifier::Rvalue),
      .isObject = method.reference == RefQualifier::None};
}

/// How an argument is passed to a parameter, or none if it cannot be.
std::optional<Conversion> OverloadResolver::passing(const Argument& argument, const Type* parameter,
                                                    bool onlyStandard) {
  if (argument.isList()) {
    // The host's launch also passes an argument of an unknown type like this.
    const bool isSeveral =
        argument.expr != nullptr && argument.expr->kind == ExprKind::List && argument.expr->items.size() > 1;
    if (isSeveral && parameter->isArithmetic()) return std::nullopt;
    return Conversion{Rank::Unknown, parameter};
  }
  if (const auto standard = standardConversion(m_.types, argument, parameter)) return standard;
  return onlyStandard ? std::nullopt : userConversion(argument, parameter);
}

std::optional<Conversion> OverloadResolver::userConversion(const Argument& argument, const Type* parameter) {
  const auto level = m_.deeper();
  const bool isReference = parameter->kind == TypeKind::Reference;
  const Type* to = isReference ? parameter->target : parameter;
  const Type* from = argument.value.type;
  if (from->derivesFrom(to)) return std::nullopt;
  const Choice byOperator = conversionOperator(argument.value, parameter, false);
  if (byOperator.outcome == Choice::Outcome::Uncertain) return Conversion{Rank::Unknown, parameter};
  if (byOperator.outcome != Choice::Outcome::None) {
    Conversion conversion = byOperator.conversion;
    conversion.afterwards = std::exchange(conversion.rank, Rank::UserDefined);
    conversion.through = byOperator.function;
    return conversion;
  }
  if (isReference && !parameter->isRvalue && !parameter->pointee.isConst) return std::nullopt;
  if (to->record == nullptr) {
    const bool isDim3 = to->name == "dim3" ? from->isArithmetic() || from->name == "uint3"
                                           : to->name == "uint3" && from->name == "dim3";
    return isDim3 ? std::optional(Conversion{Rank::UserDefined, parameter}) : std::nullopt;
  }
  std::optional<Conversion> conversion = constructorFrom(argument, to);
  if (conversion) conversion->parameter = parameter;
  return conversion;
}

std::optional<Conversion> OverloadResolver::constructorFrom(const Argument& argument, const Type* to) {
  if (to->record->lostConstructor) return Conversion{Rank::Unknown};
  Overloads constructors = constructorsOf({.type = to, .role = Role::Place});
  constructors.isImplicit = true;
  Frame trial;
  std::optional<Conversion> found;
  for (const Function* constructor : constructors.functions) {
    Candidate candidate{.function = constructor, .outer = constructors.outer};
    if (!tryCandidate(candidate, constructors, {&argument, 1}, trial)) continue;
    if (candidate.enabled == Verdict::Yes && candidate.conversions.back().rank != Rank::Unknown)
      return Conversion{Rank::UserDefined};
    found = {Rank::Unknown};
  }
  return found;
}

/// One conversion operator that a struct could be converted by.
struct OverloadResolver::Way {
  Choice choice;
  const Type* result = nullptr;
  Conversion object;
  bool givesLvalue = false;

  /// Whether a reference of this type would bind to the result itself, and not to a converted copy.
  bool fitsDirectly(const Type* target) const {
    return target != nullptr && target->kind == TypeKind::Reference && result->derivesFrom(target->target);
  }

  /// The object decides first, and then how well the result fits. Any result fits a built-in operator equally well.
  bool isBetterThan(const Way& other, bool forOperator, const TokenStream& stream) const {
    if (choice.conversion.rank == Rank::Unknown || other.choice.conversion.rank == Rank::Unknown) return false;
    const bool givesSame = result == other.result || (result->isPointer() && result->target == other.result->target);
    if (forOperator && !givesSame) return false;
    const Comparison byObject = compare(object, other.object, stream);
    if (byObject != Comparison::Same) return byObject == Comparison::Better;
    return compare(choice.conversion, other.choice.conversion, stream) == Comparison::Better;
  }
};

std::optional<OverloadResolver::Way> OverloadResolver::wayThrough(const Function& function, const Value& result,
                                                                  const Value& object, const Type* target,
                                                                  bool allowExplicit) {
  const Argument given = resultOfType(result);
  const std::optional<Conversion> self = objectConversion(function, object);
  if (!self || (target == nullptr && given.value.type->kind == TypeKind::Record)) return std::nullopt;
  const std::optional<Conversion> after =
      target != nullptr ? standardConversion(m_.types, given, target) : Conversion{};
  if (!after || (function.isExplicit && (!allowExplicit || after->rank != Rank::Exact))) return std::nullopt;
  const auto outcome = function.body != nullptr ? Choice::Outcome::Found : Choice::Outcome::Unseen;
  return Way{{.outcome = outcome, .function = &function, .conversion = *after},
             given.value.type,
             *self,
             given.value.isLvalue()};
}

Choice OverloadResolver::conversionOperator(const Value& object, const Type* target, bool allowExplicit) {
  std::vector<Way> ways;
  // An operator hides those of the bases that give the same type.
  std::vector<const Type*> hidden;
  for (const Type* holder = object.type; holder != nullptr && holder->record != nullptr; holder = holder->base) {
    const Record& record = *holder->record;
    if (record.lostConversion || std::ranges::any_of(record.conversions, &Function::isTemplate))
      return {Choice::Outcome::Uncertain};
    const std::vector<const Type*> hiddenHere = hidden;
    for (const Function* function : record.conversions) {
      const Value result = evaluator_.typeIn(*holder->frame, *function->result);
      hidden.push_back(result.type);
      const std::optional<Way> way = wayThrough(*function, result, object, target, allowExplicit);
      if (way && std::ranges::count(hiddenHere, result.type) == 0) ways.emplace_back(*way).choice.outer = holder->frame;
    }
  }
  // A reference takes an lvalue of its own type before all other operators are looked at.
  const auto bindsLvalue = [&](const Way& way) { return way.givesLvalue && way.fitsDirectly(target); };
  if (std::ranges::any_of(ways, bindsLvalue)) std::erase_if(ways, std::not_fn(bindsLvalue));
  const auto best = std::ranges::find_if(ways, [&](const Way& way) {
    m_.threads.spend(std::ssize(ways));
    return std::ranges::all_of(ways, [&](const Way& other) {
      return &other == &way || way.isBetterThan(other, target == nullptr, m_.reporter.stream());
    });
  });
  // Compilers differ in whether an rvalue of its own type comes next.
  const auto fits = [&](const Way& way) { return way.fitsDirectly(target); };
  if (best != ways.end() && (fits(*best) || std::ranges::none_of(ways, fits))) return best->choice;
  return {ways.empty() ? Choice::Outcome::None : Choice::Outcome::Uncertain};
}

}  // namespace bankscope::script
