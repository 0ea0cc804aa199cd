#include <algorithm>

#include "script/eval/evaluator.h"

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

/// Whether a variable that is initialized as in `T x{y}` or `T x(y)` simply takes the one item. A null `type` stands
/// for `auto`.
bool dropsBraces(const Variable& variable, const Type* type, const Expr& list) {
  if (list.items.size() != 1 || type == nullptr) return list.items.size() == 1;
  // An unknown template such as `cuda::atomic_ref<int>` is a struct with a constructor, so its braces are kept.
  if (type->kind == TypeKind::Unknown) return variable.type->items.empty();
  // In `f({x})`, the braces make a temporary for a reference parameter.
  return type->kind == TypeKind::Reference ? &list == variable.initializer : !type->isAggregate();
}

/// Whether a reference to `target` binds to the argument's own place.
bool bindsDirectly(const Value& argument, const Type* target) {
  return argument.isPlace() && (argument.type->derivesFrom(target) || target->kind == TypeKind::Array ||
                                sameType(argument.type, target) == Verdict::Maybe);
}

}  // namespace

void Evaluator::declare(const Variable& variable, Space space) {
  if (variable.symbol == nullptr || variable.symbol->descriptor != frame_->descriptor) return;
  if (variable.isStatic && !variable.shared && space == Space::Stack && !variable.symbol->lazy) {
    frame_->slots[variable.symbol->slot] = staticVariable(variable);
    return;
  }
  Argument given;
  if (variable.initializer != nullptr && !variable.shared) {
    const ExprKind written = variable.type->kind;
    const bool mayBeReference =
        (written == ExprKind::Name || written == ExprKind::Scoped || written == ExprKind::Decltype) &&
        variable.initializer->givesPlaceOnlyIfAsked();
    const bool binds = (written == ExprKind::ReferenceTo && variable.initializer->kind != ExprKind::List) ||
                       (mayBeReference && typeOf(*variable.type)->kind == TypeKind::Reference);
    given =
        binds ? Argument{placeOf(*variable.initializer), variable.initializer} : argumentFrom(*variable.initializer);
  }
  Value slot = variable.shared ? sharedVariable(variable) : define(variable, given, frame_, space);
  if (space == Space::Static && slot.isPlace()) forgetIfChangedElsewhere(variable, slot);
  if (variable.deviceMemory && slot.isPlace() && !m_.isHost()) slot = kernelArguments_.deviceVariable(variable, slot);
  if (variable.deviceMemory && !variable.constant && slot.target.isLocal() && slot.isPlace())
    m_.memory.locals.shareAmongThreads(slot.target);
  frame_->slots[variable.symbol->slot] = std::move(slot);
}

/// A `static` variable in a function is initialized once. In device code the whole grid shares it, so it is known only
/// as long as nothing writes it.
Value Evaluator::staticVariable(const Variable& variable) {
  m_.threads.spend(10);
  const InstanceKey key = instanceKeyOf(&variable, frame_);
  if (const auto found = lastingVariables_.find(key); found != lastingVariables_.end()) return found->second;
  const Scoped everyone(m_.threads.active, m_.threads.active.any() ? m_.threads.all() : ThreadMask());
  declare(variable, Space::Static);
  const Value slot = frame_->slots[variable.symbol->slot];
  if (slot.isPlace() && slot.target.space() == Space::Static && !slot.isConst && !m_.isHost()) {
    if (variable.isAssigned) {
      m_.memory.locals.forget(
          slot.target, m_.reasons.because(
                           Cause::Untracked, TokenSpan::of(variable.nameToken),
                           fmt::format("'{}', a static variable that all threads of the grid change", variable.name)));
    }
    m_.memory.locals.shareAmongThreads(slot.target);
  }
  if (m_.threads.active.any()) lastingVariables_[key] = slot;
  return slot;
}

Value Evaluator::sharedVariable(const Variable& variable) {
  m_.threads.spend(10);
  const InstanceKey key = instanceKeyOf(&variable, frame_);
  if (const auto found = lastingVariables_.find(key); found != lastingVariables_.end()) return found->second;
  Value type = typeValueOf(*variable.type);
  if (type.type->doubt != 0) type.type = m_.types.unknownFor(type.type->doubt);
  // An unknown alignment can be ignored, since it would only shift the whole array.
  ReasonId ignored = 0;
  Value place = m_.memory.allocator.declare(variable, type.type, alignmentOf(variable.alignment, ignored));
  place.qualify(type.qualifiers());
  return lastingVariables_[key] = place;
}

/// Creates a variable or a parameter, and returns what its slot is to hold. Its type is evaluated in the running frame.
/// Its initializer `given` is evaluated in `giver`, which for a parameter is the caller's frame.
Value Evaluator::define(const Variable& variable, Argument given, Frame* giver, Space space) {
  const bool deduced = variable.type->isDeduced();
  Value declared = deduced ? Value{} : typeValueOf(*variable.type);
  if (!deduced && giver != frame_ && declared.type->kind == TypeKind::Array)
    declared = Value::ofType(m_.types.decayed(declared.type, declared.qualifiers()));
  const Scoped outside(frame_, giver);
  const bool isDirect = given.expr != nullptr && given.isList() && dropsBraces(variable, declared.type, *given.expr);
  if (isDirect) given = argumentFrom(*given.expr->items.front());
  if (deduced && !given.isList()) declared = deducedType(m_.types, *variable.type, given.value);
  if (declared.type == nullptr) {
    if (given.expr != nullptr) handOver(given, *given.expr, Passing::MaybeByReference);
    return unknown(untrackedReason);
  }
  if (declared.type->kind == TypeKind::Reference) return bindReference(variable, declared.type, given);

  declared.isConst = declared.isConst || variable.isConstexpr;
  Value slot = given.expr == nullptr ? uninitialized(variable, declared.type, space)
                                     : initialized(variable, declared, std::move(given), space,
                                                   isDirect ? Initialization::Direct : Initialization::Copy);
  slot.qualify({declared.isConst, declared.isVolatile && slot.isPlace()});
  slot.category = slot.isPlace() ? Category::Usual : Category::Named;
  slot.binding = Binding::Object;
  return slot;
}

/// The place or the value of a variable that is no reference and has an initializer.
Value Evaluator::initialized(const Variable& variable, const Value& declared, Argument given, Space space,
                             Initialization how) {
  if (given.isList() || declared.type->kind == TypeKind::Array)
    return newObject(completed(declared.type, given), given, space);
  const bool deduced = variable.type->isDeduced();
  // The unnamed variable of a structured binding copies an array whole.
  if (deduced && variable.name.empty() && given.expr == variable.initializer &&
      given.value.type->kind == TypeKind::Array) {
    Value copy = m_.memory.locals.create(given.value.type, space, untrackedReason);
    m_.memory.store(copy, m_.memory.load(given.value, *given.expr), *given.expr);
    return copy;
  }
  Value& value = given.value;
  value = initialValue(variable, deduced ? nullptr : declared.type, given, how);
  if (deduced && value.type->isPointer()) value = m_.alu.convert(value, declared.type);
  // A constant needs no object in memory, so its slot holds the value itself. A temporary is an object already.
  const bool isValue = value.type->kind == TypeKind::Closure ||
                       (declared.isConst && !value.type->isAggregate() && !variable.addressTaken);
  const bool takesOver = value.category == Category::Temporary && value.isPlace() && space == Space::Stack &&
                         value.target.space() == Space::Stack && !value.mixed && value.isUniform();
  if (isValue || takesOver) return std::move(value);
  return newObject(value.type, given, space);
}

/// `given` is a list in braces, or a value of that type.
Value Evaluator::newObject(const Type* type, const Argument& given, Space space) {
  if (m_.isHost() && type->scalars > host_limits::scalars && space == Space::Stack) return globalPlace(type);
  const Value place = m_.memory.locals.create(type, space, untrackedReason);
  if (given.isList()) {
    initialize(place, given);
  } else if (type->kind != TypeKind::Array) {
    m_.memory.store(place, given.value, *given.expr);
  }
  return place;
}

Value Evaluator::bindReference(const Variable& variable, const Type* type, const Argument& given) {
  if (given.expr == nullptr) return unknown(untrackedReason);
  // A constant gets an object only now. If its address is taken, that object may be used long after this statement.
  const bool mustLast = variable.addressTaken && given.value.category == Category::Named;
  Value place = carved(referenceTo(variable.type->isDeduced() && given.value.isPlace() ? nullptr : type, given,
                                   mustLast ? Space::Static : Space::Stack),
                       &variable);
  place.qualify({type->pointee.isConst, place.isVolatile || type->pointee.isVolatile});
  place.binding = type->isRvalue ? Binding::RvalueReference : Binding::LvalueReference;
  // A name in a structured binding is a reference only to the parser.
  if (given.expr->kind == ExprKind::Part) place.binding = Binding::Object;
  return place;
}

/// Loads an initializer and converts it to `type`. A null `type` stands for `auto`.
Value Evaluator::initialValue(const Variable& variable, const Type* type, const Argument& given, Initialization how) {
  const Value& source = given.value;
  if (type != nullptr && type->kind == TypeKind::Unknown && source.isPlace() &&
      source.type->kind != TypeKind::Unknown) {
    // `T x = y` converts a number, unless the use of a member shows that T is a struct with a constructor.
    const bool constructs = !variable.usedMembers.empty() || (how == Initialization::Direct && source.target.isLocal());
    if (constructs) return constructOutside(type, {&given, 1}, *given.expr);
  }
  const bool narrows = source.isSharedPlace() && source.type->kind == TypeKind::Record &&
                       (type == nullptr || type == source.type) && !source.type->copiesItself() &&
                       !source.type->hasPartThatCopies;
  Value value = narrows ? m_.memory.load(source, *given.expr, CompilerModel::usedBytesOf(variable, *source.type))
                        : initializerOf(source.type->kind == TypeKind::Closure &&
                                                (type == nullptr || type->kind != TypeKind::Record)
                                            ? nullptr
                                            : type,
                                        given, how);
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
  std::uint64_t extent = 0;
  for (std::span<const Expr* const> left = items; !left.empty(); ++extent) {
    const std::size_t before = left.size();
    skipItemsOf(*type->target, left);
    if (left.size() == before) left = {};
  }
  return m_.types.arrayOf(type->target, extent);
}

/// The place that a reference of this type binds to. That is the argument's own place if the types fit, and otherwise a
/// temporary. A null `type` stands for `auto&`.
Value Evaluator::referenceTo(const Type* type, const Argument& given, Space space) {
  const Type* target = type != nullptr ? type->target : given.value.type;
  if (bindsDirectly(given.value, target)) {
    Value place = given.value;
    if (target->kind == TypeKind::Record && given.value.type->derivesFrom(target)) place.type = target;
    if (type != nullptr) place.qualify({type->pointee.isConst, place.isVolatile || type->pointee.isVolatile});
    place.fault = type != nullptr ? 0 : place.fault;
    place.category = Category::Usual;
    return place;
  }
  if (type != nullptr && !given.isList()) {
    // A conversion operator may return a reference.
    const auto level = m_.deeper();
    if (const auto result = callConversion(given.value, type, *given.expr))
      return referenceTo(type, {*result, given.expr}, space);
  }
  if (!given.isList() && given.value.role == Role::Value && given.value.type->kind == TypeKind::Unknown) {
    Value place = globalPlace(target);
    place.unknown = given.value.unknown;
    place.target = given.value.target.isShared() ? given.value.target : ObjectId{};
    return place;
  }
  const bool needsPlace = type != nullptr && !type->isRvalue && !type->pointee.isConst;
  if (needsPlace && !given.isList() && given.expr->givesPlaceOnlyIfAsked())
    refuse(*given.expr, "a reference that is bound to this kind of expression");
  Value temporary = m_.memory.locals.create(target, space, untrackedReason);
  // Binding a reference to a lambda copies nothing.
  const bool isLambda = !given.isList() && given.value.type->kind == TypeKind::Closure;
  initialize(temporary, isLambda ? Argument{loaded(given.value, *given.expr), given.expr} : given);
  temporary.qualify(type != nullptr ? type->pointee : given.value.qualifiers());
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
