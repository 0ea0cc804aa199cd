#include "script/resolve/conversions.h"

#include "script/run_limits.h"

namespace bankscope::script {
namespace {

constexpr int voidDistance = limits::nesting + 1;
constexpr int boolDistance = voidDistance + 1;

const Type* referent(const Type* type) { return type->kind == TypeKind::Reference ? type->target : type; }

/// The conversion from a type to itself or to one of its bases.
std::optional<Conversion> upwards(const Type* from, const Type* to) {
  for (int distance = 0; from != nullptr; ++distance, from = from->base) {
    const Verdict same = from == to ? Verdict::Yes : sameType(from, to);
    if (same == Verdict::Yes)
      return Conversion{.rank = distance == 0 ? Rank::Exact : Rank::Standard, .distance = distance};
    const bool hasUnknownBase = from->record != nullptr && from->record->base != nullptr && from->base == nullptr;
    if (same == Verdict::Maybe || (hasUnknownBase && to->kind == TypeKind::Record)) return Conversion{Rank::Unknown};
  }
  return std::nullopt;
}

bool isNullPointer(const TypeTable& types, const Argument& argument) {
  const Expr* expr = argument.expr;
  return argument.value.type == types.nullPointerType ||
         (expr != nullptr && expr->kind == ExprKind::Literal && expr->text.empty() && !expr->number.isReal &&
          expr->number.integer == 0);
}

std::optional<Conversion> betweenPointers(const TypeTable& types, const Type& from, const Type& to) {
  if (&to == types.nullPointerType) return std::nullopt;
  const bool isKnown = to.target->kind != TypeKind::Unknown;
  if (isKnown && !to.pointee.includes(from.pointee)) return std::nullopt;
  std::optional<Conversion> conversion = upwards(from.target, to.target);
  if (!conversion && to.target == types.voidType) conversion = {.rank = Rank::Standard, .distance = voidDistance};
  // Qualifiers may be added further in too, as from `int**` to `const int* const*`.
  if (!conversion && from.target->isPointer() && to.target->isPointer() && to.pointee.isConst)
    conversion = {Rank::Unknown};
  if (conversion) conversion->addsQualifiers = to.pointee != from.pointee;
  return conversion;
}

std::optional<Conversion> betweenNumbers(const TypeTable& types, const Type* from, const Type* to) {
  if (to->enumeration != nullptr || (from->enumeration != nullptr && from->enumeration->scoped)) return std::nullopt;
  // CUDA's `half` and its kin are structs with constructors and conversion operators.
  if (from->kind == TypeKind::Inexact || to->kind == TypeKind::Inexact) return Conversion{Rank::UserDefined};
  const bool isFixed = from->enumeration != nullptr && from->enumeration->underlying != nullptr;
  // C++ counts this as a promotion even to `bool`, and g++ does not.
  if (isFixed && to == from->underlying) return Conversion{to == types.boolType ? Rank::Unknown : Rank::Promotion};
  if (to == types.promoted(from) || (from == types.floatType && to == types.doubleType))
    return Conversion{.rank = Rank::Promotion, .distance = isFixed ? 1 : 0};
  return Conversion{Rank::Standard};
}

std::optional<Conversion> byValue(TypeTable& types, const Argument& argument, const Type* to) {
  const Type* from = types.decayed(argument.value.type, argument.value.qualifiers());
  if (from == to) return Conversion{};
  if (to->isPointer() && isNullPointer(types, argument)) return Conversion{Rank::Standard};
  if (from->isPointer() && to->isPointer()) return betweenPointers(types, *from, *to);
  if (from->isPointer() && to == types.boolType && from != types.nullPointerType)
    return Conversion{.rank = Rank::Standard, .distance = boolDistance};
  if (from->isArithmetic() && to->isArithmetic()) return betweenNumbers(types, from, to);
  // The type of a pointer to a function is not modelled.
  if (from->kind == TypeKind::Closure && (to->isPointer() || to == types.boolType)) return Conversion{Rank::Unknown};
  return upwards(from, to);
}

std::optional<Conversion> byReference(TypeTable& types, const Argument& argument, const Type& reference) {
  const Value& value = argument.value;
  const bool takesRvalues = reference.isRvalue || reference.pointee == Qualifiers{.isConst = true};
  const std::optional<Conversion> related = upwards(value.type, reference.target);
  if (value.type->kind == TypeKind::Unknown || (related && related->rank == Rank::Unknown)) return related;
  if (!related) return takesRvalues ? byValue(types, argument, reference.target) : std::nullopt;
  const bool binds = value.isLvalue() ? !reference.isRvalue : takesRvalues;
  return binds && reference.pointee.includes(value.qualifiers()) ? related : std::nullopt;
}

template <class T>
Comparison lowerIsBetter(T a, T b) {
  if (a == b) return Comparison::Same;
  return a < b ? Comparison::Better : Comparison::Worse;
}

Comparison fewerIsBetter(Qualifiers a, Qualifiers b) {
  if (a.includes(b) == b.includes(a)) return Comparison::Same;
  return b.includes(a) ? Comparison::Better : Comparison::Worse;
}

/// An rvalue prefers `T&&` to `const T&`, and anything prefers `T&` to `const T&`.
Comparison compareBindings(const Conversion& a, const Conversion& b) {
  const Type& left = *a.parameter;
  const Type& right = *b.parameter;
  if (left.kind != TypeKind::Reference || right.kind != TypeKind::Reference) return Comparison::Same;
  if (left.isRvalue != right.isRvalue && !a.isObject && !b.isObject)
    return lowerIsBetter(right.isRvalue, left.isRvalue);
  return left.target == right.target ? fewerIsBetter(left.pointee, right.pointee) : Comparison::Same;
}

Comparison compareStandard(const Conversion& a, const Conversion& b) {
  if (a.distance != b.distance) return lowerIsBetter(a.distance, b.distance);
  if (a.addsQualifiers != b.addsQualifiers) return lowerIsBetter(a.addsQualifiers, b.addsQualifiers);
  const Type& left = *referent(a.parameter);
  const Type& right = *referent(b.parameter);
  if (left.isPointer() && right.isPointer() && left.target == right.target && a.addsQualifiers &&
      left.pointee != right.pointee)
    return fewerIsBetter(left.pointee, right.pointee);
  return compareBindings(a, b);
}

}  // namespace

std::optional<Conversion> standardConversion(TypeTable& types, const Argument& argument, const Type* parameter) {
  std::optional<Conversion> conversion = parameter->kind == TypeKind::Reference
                                             ? byReference(types, argument, *parameter)
                                             : byValue(types, argument, parameter);
  if (conversion) conversion->parameter = parameter;
  return conversion;
}

Comparison compare(const Conversion& a, const Conversion& b, const TokenStream& stream) {
  if (a.rank == Rank::Ellipsis || b.rank == Rank::Ellipsis)
    return lowerIsBetter(a.rank == Rank::Ellipsis, b.rank == Rank::Ellipsis);
  if (a.parameter == nullptr || b.parameter == nullptr) return Comparison::Same;
  if (a.rank == Rank::Unknown || b.rank == Rank::Unknown) {
    const bool spelledAlike = a.rank == b.rank && a.written != nullptr && b.written != nullptr &&
                              !a.written->isDependent() && a.written->core().constant == b.written->core().constant &&
                              sameSpelling(stream, a.written->span, b.written->span);
    return spelledAlike || sameType(a.parameter, b.parameter) == Verdict::Yes ? Comparison::Same : Comparison::Unknown;
  }
  if (a.rank != b.rank) return lowerIsBetter(a.rank, b.rank);
  if (a.rank != Rank::UserDefined) return compareStandard(a, b);
  if (referent(a.parameter) == referent(b.parameter)) return compareBindings(a, b);
  // Two conversions through different functions are equally good.
  if (a.through == nullptr || a.through != b.through) return Comparison::Same;
  return a.afterwards != b.afterwards ? lowerIsBetter(a.afterwards, b.afterwards) : compareStandard(a, b);
}

}  // namespace bankscope::script
