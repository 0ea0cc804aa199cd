#include <algorithm>

#include "script/eval/evaluator.h"
#include "script/values/scalar_bits.h"

// Variables and parameters. A variable's slot holds its place, or its value if it is a constant.

namespace bankscope::script {
namespace {

/// A place whose contents are not tracked, as in global memory.
Value globalPlace(const Type* type) {
  Value place = Value::unknownOf(type, untrackedReason);
  place.role = Role::Place;
  place.alike = true;
  return place;
}

}  // namespace

void Evaluator::declare(const Variable& variable, Space space) {
  if (variable.symbol == nullptr || variable.symbol->descriptor != frame_->descriptor) return;
  Argument given;
  if (variable.initializer != nullptr && !variable.shared) {
    const bool binds = variable.type->kind == ExprKind::ReferenceTo && variable.initializer->kind != ExprKind::List;
    given =
        binds ? Argument{placeOf(*variable.initializer), variable.initializer} : argumentFrom(*variable.initializer);
  }
  Value slot = variable.shared ? sharedVariable(variable) : define(variable, given, frame_, space);
  if (space == Space::Static && slot.isPlace()) forgetIfChangedElsewhere(variable, slot);
  if (variable.deviceMemory && !variable.constant && slot.target.isLocal() && slot.isPlace())
    m_.memory.locals.shareAmongThreads(slot.target);
  frame_->slots[variable.symbol->slot] = std::move(slot);
}

Value Evaluator::sharedVariable(const Variable& variable) {
  m_.threads.spend(10);
  const InstanceKey key = instanceKeyOf(&variable, frame_);
  if (const auto found = sharedVariables_.find(key); found != sharedVariables_.end()) return found->second;
  const Value type = typeValueOf(*variable.type);
  // An unknown alignment can be ignored, since it would only shift the whole array.
  ReasonId ignored = 0;
  Value place = m_.memory.allocator.declare(variable, type.type, alignmentOf(variable.alignment, ignored));
  place.isVolatile = type.isVolatile;
  return sharedVariables_[key] = place;
}

/// Creates a variable or a parameter, and returns what its slot is to hold. Its type is evaluated in the running frame.
/// Its initializer `given` is evaluated in `giver`, which for a parameter is the caller's frame.
Value Evaluator::define(const Variable& variable, Argument given, Frame* giver, Space space) {
  const bool deduced = variable.type->isDeduced();
  const Type* type = deduced ? nullptr : typeOf(*variable.type);
  if (type != nullptr && giver != frame_) type = m_.types.decayed(type);
  const Scoped outside(frame_, giver);
  // An unknown template such as `cuda::atomic_ref<int>` is a struct with a constructor, so its braces are kept.
  const bool constructs =
      !deduced && (type->isAggregate() || (type->kind == TypeKind::Unknown && !variable.type->items.empty()));
  if (given.expr != nullptr && given.isList() && given.expr->items.size() == 1 && !constructs)
    given = argumentFrom(*given.expr->items.front());
  if (deduced && given.isList()) return unknown(untrackedReason);
  if (deduced ? variable.type->kind == ExprKind::ReferenceTo : type->kind == TypeKind::Reference) {
    return given.expr != nullptr ? carved(referenceTo(type, given), &variable) : unknown(untrackedReason);
  }
  if (given.expr == nullptr) return uninitialized(variable, type, space);

  if (!given.isList() && (deduced || type->kind != TypeKind::Array)) {
    given.value = initialValue(variable, type, given);
    type = given.value.type;
    // A constant needs no object in memory, so its slot holds the value itself.
    if ((variable.constant && !type->isAggregate()) || type->kind == TypeKind::Closure) return given.value;
  }
  type = completed(type, given);
  if (m_.isHost() && type->scalars > host_limits::scalars && space == Space::Stack) return globalPlace(type);
  const Value place = m_.memory.locals.create(type, space, untrackedReason);
  initialize(place, given);
  return place;
}

/// Loads an initializer and converts it to `type`. A null `type` stands for `auto`.
Value Evaluator::initialValue(const Variable& variable, const Type* type, const Argument& given) {
  const Value& source = given.value;
  if (given.copiesItself() && (type == nullptr || type == source.type))
    return construct(source.type, {&given, 1}, *given.expr);
  const bool narrows = source.isPlace() && source.type->kind == TypeKind::Record && source.target.isShared();
  Value value = narrows ? m_.memory.load(source, *given.expr, CompilerModel::usedBytesOf(variable, *source.type))
                        : loaded(source, *given.expr);
  if (variable.widens && value.type->isIntegral() && value.bits != fitted(value.bits, *m_.types.intType)) return value;
  if (type != nullptr && value.type->kind != TypeKind::Closure) value = converted(std::move(value), type, *given.expr);
  value.fault = 0;
  return carved(std::move(value), &variable);
}

Value Evaluator::uninitialized(const Variable& variable, const Type* type, Space space) {
  if (variable.deviceMemory || variable.external || (m_.isHost() && type->scalars > host_limits::scalars) ||
      (space == Space::Static && type->isAggregate() && type->scalars > limits::scalars / 10))
    return globalPlace(type);
  const TokenSpan name = TokenSpan::of(variable.nameToken);
  const Value place = m_.memory.locals.create(type, space, m_.reasons.because(Cause::Uninitialized, name));
  if (type->isAggregate()) initializeByDefault(place, *variable.type);
  return place;
}

/// Takes an array's missing size from its initializer: `int a[] = {1, 2, 3}` has three elements.
const Type* Evaluator::completed(const Type* type, const Argument& given) {
  if (type->kind != TypeKind::Array || type->extent != 0 || type->unknown != 0) return type;
  if (!given.isList()) return m_.types.arrayOf(type->target, 0, untrackedReason);
  const auto& items = given.expr->items;
  const bool flat = type->target->kind == TypeKind::Array && !items.empty() && items.front()->kind != ExprKind::List;
  const std::uint64_t each = flat ? std::max<std::uint64_t>(type->target->scalars, 1) : 1;
  return m_.types.arrayOf(type->target, (items.size() + each - 1) / each);
}

/// The place that a reference of this type binds to. That is the argument's own place if the types fit, and otherwise a
/// temporary. A null `type` stands for `auto&`.
Value Evaluator::referenceTo(const Type* type, const Argument& given) {
  const Type* target = type != nullptr ? type->target : given.value.type;
  if (given.value.isPlace() &&
      (given.value.type->derivesFrom(target) || target->kind == TypeKind::Array || target->kind == TypeKind::Unknown)) {
    Value place = given.value;
    if (target->kind == TypeKind::Record) place.type = target;
    place.isVolatile |= type != nullptr && type->toVolatile;
    place.fault = type != nullptr ? 0 : place.fault;
    return place;
  }
  if (!given.isList() && given.value.role == Role::Value && given.value.type->kind == TypeKind::Unknown) {
    Value place = globalPlace(target);
    place.unknown = given.value.unknown;
    place.target = given.value.target.isShared() ? given.value.target : ObjectId{};
    return place;
  }
  const Value temporary = m_.memory.locals.create(target, Space::Stack, untrackedReason);
  initialize(temporary, given);
  return temporary;
}

/// Kernels divide the dynamic allocation with pointers, as in `float* b = smem + 256;`. Such a pointer starts an array
/// of its own, so that the report can speak of `b`. Pointers that are set in a loop or in a helper do not.
Value Evaluator::carved(Value address, const Variable* variable) {
  const bool isAddress = address.isPlace() ? address.type->isAggregate() : address.type->isPointer();
  if (!isAddress || !address.target.isShared() || variable == nullptr || variable->name.empty() ||
      variable->symbol->descriptor != kernelDescriptor_ || runningLoop_ != nullptr || m_.threads.active.none()) {
    return address;
  }
  return m_.memory.allocator.carve(std::move(address), *variable);
}

}  // namespace bankscope::script
