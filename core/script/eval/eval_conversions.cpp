#include <algorithm>

#include "script/eval/evaluator.h"

// Casts, implicit conversions and copies. Those of numbers and pointers are in values/alu.h, and the choice among a
// struct's own is in resolve/.

namespace bankscope::script {

Value Evaluator::cast(const Expr& expr) {
  const Type* type = typeOf(*expr.right);
  if (type->kind != TypeKind::Reference)
    return initializerOf(type, {evaluate(*expr.left), expr.left}, Initialization::Direct);
  const Argument operand{placeOf(*expr.left), expr.left};
  // Unless it says `reinterpret_cast`, a cast to a reference that can bind a temporary converts its operand.
  const Type& from = *operand.value.type;
  const bool bindsTemporary = type->isRvalue || type->pointee == Qualifiers{.isConst = true};
  const bool mayConvert = (from.isArithmetic() && type->target->isArithmetic() && bindsTemporary) ||
                          (!type->target->derivesFrom(&from) && resolver_.convertsByUser(operand, type));
  Value place = referenceTo(mayConvert && expr.text != "reinterpret_cast" ? type : nullptr, operand);
  place.type = type->target;
  place.qualify(type->pointee);
  place.category = type->isRvalue ? Category::Expiring : Category::Usual;
  return place;
}

/// The value with which `given` initializes an object of this type. A null `type` stands for `auto`. `given` has not
/// been loaded, since a constructor or a conversion operator may read only a part of it.
Value Evaluator::initializerOf(const Type* type, const Argument& given, Initialization how) {
  const Value& source = given.value;
  const Expr& at = *given.expr;
  if (type == nullptr || source.type == type) return copied(given);
  if (source.role == Role::Type || (source.type->kind != TypeKind::Record && type->kind != TypeKind::Record))
    return converted(loaded(source, at), type, at);
  const auto level = m_.deeper();
  if (source.type->derivesFrom(type)) return copied({sliced(source, type), &at});
  const bool prefersConstructor =
      type->record != nullptr && how == Initialization::Direct && !type->record->constructors.empty();
  if (const auto result = prefersConstructor ? std::nullopt : callConversion(source, type, at, how))
    return initializerOf(type, {*result, &at});
  if (type->kind == TypeKind::Record) return construct(type, {&given, 1}, at, how);
  return converted(loaded(source, at), type, at);
}

/// Converts a value that has been loaded.
Value Evaluator::converted(Value value, const Type* type, const Expr& at) {
  if (value.type == type) return value;
  const bool isRecord = value.role != Role::Type && value.type->kind == TypeKind::Record;
  if (isRecord && value.type->derivesFrom(type)) return sliced(std::move(value), type);
  if (isRecord || type->kind == TypeKind::Record) {
    const auto level = m_.deeper();
    if (const auto result = callConversion(value, type, at)) return initializerOf(type, {*result, &at});
    if (type->kind == TypeKind::Record)
      return construct(type, std::array{Argument{value, &at}}, at, Initialization::Copy);
  }
  const bool isLost = type->kind == TypeKind::Unknown && (value.type->isPointer() || value.type->record != nullptr);
  if (isLost || value.type->kind == TypeKind::Closure) handOver({value, &at}, at, Passing::ByValue);
  if (value.target.isLocal() && value.type->isPointer() && type->kind == TypeKind::Integer) loseAddress(value, at);
  if (type->isAggregate()) return m_.memory.locals.create(type, Space::Stack, untrackedReason);
  if (isRecord)
    return Value::unknownOf(type, m_.untracked(at, "a whole vector or struct; perhaps a member such as .x is missing"));
  return m_.alu.convert(std::move(value), type);
}

/// Loads a value that is to be copied into a new object, through its copy constructor if it has one of its own.
Value Evaluator::copied(const Argument& given) {
  const Type& type = *given.value.type;
  const Expr& at = *given.expr;
  if ((type.record == nullptr && type.lambda == nullptr) || given.value.role == Role::Type ||
      given.value.category == Category::Temporary)
    return loaded(given.value, at);
  if (type.lambda != nullptr) {
    const bool hasState = type.lambda->isMutable && !(type.lambda->copies.empty() && type.lambda->captures.empty());
    if (hasState && given.value.isLvalue()) refuse(at, "a copy of a mutable lambda");
    return loaded(given.value, at);
  }
  if (type.copiesItself()) {
    Value copy = m_.memory.locals.create(&type, Space::Stack, untrackedReason);
    if (runConstructor(copy, {&given, 1}, at, Initialization::Direct)) {
      copy.category = Category::Temporary;
      return copy;
    }
  }
  if (type.hasPartThatCopies) refuse(at, "the copy constructor of a member or a base");
  if (!type.copiesItself() && mayTakeAnything(type.record->constructors))
    refuse(at, "a copy that a constructor template may make");
  return loaded(given.value, at);
}

/// Calls the conversion operator that turns a struct into `type`, or into any number or pointer if that is null.
/// Returns its result as it is, or none if there is no such operator.
std::optional<Value> Evaluator::callConversion(const Value& object, const Type* type, const Expr& at,
                                               Initialization how) {
  if (object.type->record == nullptr || object.role == Role::Type) return std::nullopt;
  const Choice choice = resolver_.conversionOperator(object, type, how == Initialization::Direct);
  if (choice.outcome == Choice::Outcome::None) return std::nullopt;
  // An implicit conversion may also go through the other struct's constructor.
  const bool hasRival = type != nullptr && type->record != nullptr && resolver_.constructorFrom({object, &at}, type);
  if (choice.outcome != Choice::Outcome::Found || hasRival) return uncertainCall({}, object, at);
  return callOverloads({{&choice.function, 1}, choice.outer, object}, {}, at);
}

}  // namespace bankscope::script
