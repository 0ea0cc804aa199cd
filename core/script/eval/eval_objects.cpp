#include <algorithm>

#include "script/eval/evaluator.h"

namespace bankscope::script {
namespace {

/// The host's large arrays are never worth following.
constexpr std::uint64_t mostHostScalars = 256;

bool isList(const Argument& argument) { return argument.value.type == nullptr; }

Value globalPlace(const Type* type) {
  Value place = Value::unknownOf(type, Reporter::untracked);
  place.role = Role::Place;
  place.alike = true;
  return place;
}

/// The bytes of a struct variable that the script names, if it only ever names members.
std::uint16_t usedBytesOf(const Variable& variable, const Type& type) {
  if (variable.uses != variable.usedMembers.size() || type.size > 16) return allBytesUsed;
  unsigned used = 0;
  for (const std::string_view name : variable.usedMembers) {
    const Member member = type.memberNamed(name);
    used |= member.type != nullptr ? ((1U << member.type->size) - 1) << member.offset : allBytesUsed;
  }
  return static_cast<std::uint16_t>(used);
}

}  // namespace

Argument Evaluator::argumentFrom(const Expr& expr) {
  return {expr.kind == ExprKind::List ? Value{} : evaluate(expr), &expr};
}

std::vector<Argument> Evaluator::argumentsOf(const Expr& expr) {
  std::vector<Argument> arguments;
  arguments.reserve(expr.items.size());
  for (const Expr* item : expr.items) arguments.push_back(argumentFrom(*item));
  return arguments;
}

void Evaluator::declare(const Variable& variable, Space space) {
  if (variable.symbol == nullptr || variable.symbol->layout != frame_->layout) return;
  Argument given;
  if (variable.initializer != nullptr && !variable.shared) {
    const bool binds = variable.type->kind == ExprKind::ReferenceTo && variable.initializer->kind != ExprKind::List;
    given =
        binds ? Argument{placeOf(*variable.initializer), variable.initializer} : argumentFrom(*variable.initializer);
  }
  Value slot = variable.shared ? sharedVariable(variable) : define(variable, given, frame_, space);
  if (variable.deviceMemory && !variable.constant && slot.target.isLocal() && slot.isPlace())
    m_.memory.locals.shareAmongThreads(slot.target);
  frame_->slots[variable.symbol->slot] = std::move(slot);
}

Value Evaluator::sharedVariable(const Variable& variable) {
  m_.threads.spend(10);
  const Key key = keyOf(&variable, frame_);
  if (const auto found = sharedVariables_.find(key); found != sharedVariables_.end()) return found->second;
  const Value type = typeValueOf(*variable.type);
  Value place = m_.memory.layout.declare(variable, type.type, alignmentOf(variable.alignment));
  place.isVolatile = type.isVolatile;
  return sharedVariables_[key] = place;
}

/// What a variable's or parameter's slot holds. Its type is read in the present frame, and `given` in `giver`'s.
Value Evaluator::define(const Variable& variable, Argument given, Frame* giver, Space space) {
  const bool deduced = isDeduced(*variable.type);
  const Type* type = deduced ? nullptr : typeOf(*variable.type);
  if (type != nullptr && giver != frame_) type = decayed(type);
  const Scoped outside(frame_, giver);
  if (given.expr != nullptr && isList(given) && given.expr->items.size() == 1 && (deduced || !type->isAggregate()))
    given = argumentFrom(*given.expr->items.front());
  if (deduced && isList(given)) return unknown(Reporter::untracked);
  if (deduced ? variable.type->kind == ExprKind::ReferenceTo : type->kind == TypeKind::Reference) {
    return given.expr != nullptr ? carved(referenceTo(type, given), &variable) : unknown(Reporter::untracked);
  }
  if (given.expr == nullptr) return uninitialized(variable, type, space);

  if (!isList(given) && (deduced || type->kind != TypeKind::Array)) {
    given.value = initialValue(variable, type, given);
    type = given.value.type;
    // A constant needs no object.
    if ((variable.constant && !type->isAggregate()) || type->kind == TypeKind::Closure) return given.value;
  }
  type = completed(type, given);
  if (isHost() && type->scalars > mostHostScalars && space == Space::Stack) return globalPlace(type);
  const Value place = m_.memory.locals.create(type, space, Reporter::untracked);
  initialize(place, given);
  return place;
}

/// With no `type`, of the argument's own.
Value Evaluator::initialValue(const Variable& variable, const Type* type, const Argument& given) {
  const Value& source = given.value;
  const bool narrows = source.isPlace() && source.type->kind == TypeKind::Record && source.target.isShared();
  Value value =
      narrows ? m_.memory.load(source, *given.expr, usedBytesOf(variable, *source.type)) : loaded(source, *given.expr);
  if (type != nullptr && value.type->kind != TypeKind::Closure) value = converted(std::move(value), type, *given.expr);
  value.fault = 0;
  return carved(std::move(value), &variable);
}

Value Evaluator::uninitialized(const Variable& variable, const Type* type, Space space) {
  if (variable.deviceMemory || variable.external || (isHost() && type->scalars > mostHostScalars) ||
      (space == Space::Static && type->isAggregate() && type->scalars > limits::scalars / 10))
    return globalPlace(type);
  const TokenSpan name{variable.nameToken, variable.nameToken + 1};
  const Value place = m_.memory.locals.create(type, space, m_.reporter.because(Cause::Uninitialized, name));
  if (type->isAggregate()) initializeByDefault(place, *variable.type);
  return place;
}

/// `int a[] = {1, 2, 3}` has three elements.
const Type* Evaluator::completed(const Type* type, const Argument& given) {
  if (type->kind != TypeKind::Array || type->extent != 0 || type->unknown != 0) return type;
  if (!isList(given)) return m_.types.arrayOf(type->target, 0, Reporter::untracked);
  const auto& items = given.expr->items;
  const bool flat = type->target->kind == TypeKind::Array && !items.empty() && items.front()->kind != ExprKind::List;
  const std::uint64_t each = flat ? std::max<std::uint64_t>(type->target->scalars, 1) : 1;
  return m_.types.arrayOf(type->target, (items.size() + each - 1) / each);
}

/// The place that a reference of this type binds to: the argument's own, or a temporary. Null takes any type.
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
  if (!isList(given) && given.value.role == Role::Value && given.value.type->kind == TypeKind::Unknown) {
    Value place = globalPlace(target);
    place.unknown = given.value.unknown;
    place.target = given.value.target.isShared() ? given.value.target : ObjectId{};
    return place;
  }
  const Value temporary = m_.memory.locals.create(target, Space::Stack, Reporter::untracked);
  initialize(temporary, given);
  return temporary;
}

/// A pointer that the kernel sets into the dynamic allocation, outside its loops, starts an array of that name.
Value Evaluator::carved(Value address, const Variable* variable) {
  const bool isAddress = address.isPlace() ? address.type->isAggregate() : address.type->isPointer();
  if (!isAddress || !address.target.isShared() || variable == nullptr || variable->symbol->layout != kernelLayout_ ||
      runningLoop_ != nullptr || m_.threads.active.none()) {
    return address;
  }
  return m_.memory.layout.carve(std::move(address), *variable);
}

/// `T(arguments)` and `T{arguments}`
Value Evaluator::construct(const Type* type, std::span<const Argument> arguments, const Expr& at) {
  if (type->isAggregate()) {
    const Value temporary = m_.memory.locals.create(type, Space::Stack, Reporter::untracked);
    initializeFromList(temporary, arguments, at);
    return temporary;
  }
  if (type->kind == TypeKind::Unknown) {
    Value result = unknown(type->unknown);
    for (const Argument& argument : arguments) {
      if (const ObjectId reached = handOver(argument, at, false); reached.isShared()) result.target = reached;
    }
    return result;
  }
  if (arguments.empty()) return Value::constant(type, 0);
  const Argument& first = arguments.front();
  return isList(first) ? construct(type, argumentsOf(*first.expr), at)
                       : converted(loaded(first.value, *first.expr), type, at);
}

void Evaluator::initialize(const Value& place, const Argument& given) {
  const auto level = deeper();
  const Expr& at = *given.expr;
  if (place.type->kind == TypeKind::Reference) {
    const Argument source = isList(given) && !at.items.empty() ? argumentFrom(*at.items.front()) : given;
    Value address = m_.memory.addressOf(referenceTo(place.type, source));
    address.type = place.type;
    m_.memory.poke(place, 0, address);
  } else if (isList(given)) {
    initializeFromList(place, argumentsOf(at), at);
  } else if (place.type->kind != TypeKind::Array) {
    m_.memory.store(place, converted(loaded(given.value, at), place.type, at), at);
  }
}

void Evaluator::initializeFromList(const Value& place, std::span<const Argument> items, const Expr& at) {
  const Type* type = place.type;
  if (!type->isAggregate() || type->unknown != 0) {
    m_.memory.poke(place, 0, construct(type->unknown != 0 ? m_.types.unknownFor(type->unknown) : type, items, at));
    return;
  }
  if (items.size() == 1 && !isList(items.front()) && items.front().value.type->derivesFrom(type)) {
    initialize(place, items.front());
    return;
  }
  if (type->record != nullptr && callOverloads({type->record->constructors, type->frame, place}, items, at)) return;
  const std::uint64_t blank = type->record == nullptr && type->name == "dim3" ? 1 : 0;
  m_.threads.spend(static_cast<std::int64_t>(type->scalars));
  type->forEachLeaf(
      [&](const Type* leaf, std::uint64_t offset) { m_.memory.poke(place, offset, Value::constant(leaf, blank)); });
  if (type->record != nullptr) initializeMembers(place, nullptr, at);
  fill(place, items);
}

/// Takes as many items as an array or struct holds. Inner braces may be left out.
void Evaluator::fill(const Value& place, std::span<const Argument>& items) {
  const auto level = deeper();
  const Type& type = *place.type;
  const bool isArray = type.kind == TypeKind::Array;
  const bool isUnion = type.record != nullptr && type.record->isUnion;
  const std::uint64_t parts =
      isArray ? type.extent : std::min<std::size_t>(type.members.size(), isUnion ? 1 : type.members.size());
  for (std::uint64_t at = 0; at < parts && !items.empty(); ++at) {
    const Value part = isArray ? partOf(place, type.target, at * type.target->size)
                               : partOf(place, type.members[at].type, type.members[at].offset);
    const Argument& item = items.front();
    const bool constructs = part.type->record != nullptr && !part.type->record->constructors.empty();
    if (part.type->isAggregate() && !isList(item) && !item.value.type->derivesFrom(part.type) && !constructs &&
        item.value.type->unknown == 0) {
      fill(part, items);
    } else {
      initialize(part, item);
      items = items.subspan(1);
    }
  }
}

void Evaluator::initializeByDefault(const Value& place, const Expr& at) {
  const auto level = deeper();
  const Type& type = *place.type;
  const Type* element = &type;
  while (element->kind == TypeKind::Array) element = element->target;
  if (type.unknown != 0 || (element->record == nullptr && element->name != "dim3")) return;
  if (type.kind == TypeKind::Array) {
    for (std::uint64_t index = 0; index < type.extent; ++index)
      initializeByDefault(partOf(place, type.target, index * type.target->size), at);
  } else if (type.record == nullptr) {
    initializeFromList(place, {}, at);
  } else if (!callOverloads({type.record->constructors, type.frame, place}, {}, at)) {
    initializeMembers(place, nullptr, at);
  }
}

/// From a constructor's list, which is read in the present frame, and from the members' own initializers.
void Evaluator::initializeMembers(const Value& place, const Function* constructor, const Expr& at) {
  const std::span<const MemberInitializer> listed =
      constructor != nullptr ? std::span(constructor->initializers) : std::span<const MemberInitializer>();
  for (const Member& member : place.type->members) {
    const Value part = partOf(place, member.type, member.offset);
    const auto names = [&](const MemberInitializer& each) {
      return member.declaration != nullptr ? each.member == member.name
                                           : place.type->memberNamed(each.member).type == nullptr;
    };
    if (const auto given = std::ranges::find_if(listed, names); given != listed.end()) {
      initialize(part, argumentFrom(*given->value));
    } else if (member.declaration != nullptr && member.declaration->initializer != nullptr) {
      const Scoped inside(frame_, place.type->frame);
      const Scoped self(frame_->self, place);
      initialize(part, argumentFrom(*member.declaration->initializer));
    } else if (member.type->isAggregate()) {
      initializeByDefault(part, at);
    }
  }
}

}  // namespace bankscope::script
