#include <algorithm>

#include "script/builtins/builtins.h"
#include "script/eval/evaluator.h"

// Initialization: constructors, lists in braces and default member initializers.

namespace bankscope::script {

Argument Evaluator::argumentFrom(const Expr& expr) {
  return {expr.kind == ExprKind::List ? Value{} : evaluate(expr), &expr};
}

/// Evaluates the arguments of a call or the items of a list. Where one of the `callees` takes a mutable reference, the
/// argument is evaluated as a place, so that even `f(c ? a : b)` can change `a` or `b`.
std::vector<Argument> Evaluator::argumentsOf(const Expr& expr, std::span<const Function* const> callees) {
  std::vector<Argument> arguments;
  arguments.reserve(expr.items.size());
  for (const Expr* item : expr.items) {
    const bool binds = item->kind != ExprKind::List && mayChangeArgument(callees, arguments.size());
    arguments.push_back(binds ? Argument{placeOf(*item), item} : argumentFrom(*item));
  }
  return arguments;
}

/// Evaluates `T(arguments)` and `T{arguments}`.
Value Evaluator::construct(const Type* type, std::span<const Argument> arguments, const Expr& at) {
  if (type->isAggregate()) {
    const Value temporary = m_.memory.locals.create(type, Space::Stack, untrackedReason);
    initializeFromList(temporary, arguments, at);
    return temporary;
  }
  if (type->kind == TypeKind::Unknown) {
    Value result = unknown(type->unknown);
    for (const Argument& argument : arguments) {
      const Passing passing = passingToConstructor(type, arguments, argument);
      if (const ObjectId reached = handOver(argument, at, passing); reached.isShared()) result.target = reached;
    }
    return result;
  }
  if (arguments.empty()) return Value::constant(type, 0);
  const Argument& first = arguments.front();
  return first.isList() ? construct(type, argumentsOf(*first.expr), at)
                        : converted(loaded(first.value, *first.expr), type, at);
}

void Evaluator::initialize(const Value& place, const Argument& given) {
  const auto level = m_.deeper();
  const Expr& at = *given.expr;
  if (place.type->kind == TypeKind::Reference) {
    const Argument source = given.isList() && !at.items.empty() ? argumentFrom(*at.items.front()) : given;
    Value address = m_.memory.addressOf(referenceTo(place.type, source));
    address.type = place.type;
    m_.memory.poke(place, 0, address);
  } else if (given.isList()) {
    initializeFromList(place, argumentsOf(at), at);
  } else if (place.type->kind != TypeKind::Array) {
    m_.memory.store(place, converted(loaded(given.value, at), place.type, at), at);
  }
}

/// Tries a copy first, then the struct's constructors, and last fills the members in order.
void Evaluator::initializeFromList(const Value& place, std::span<const Argument> items, const Expr& at) {
  const Type* type = place.type;
  if (!type->isAggregate() || type->unknown != 0) {
    m_.memory.poke(place, 0, construct(type->unknown != 0 ? m_.types.unknownFor(type->unknown) : type, items, at));
    return;
  }
  const Type* only = items.size() == 1 ? items.front().value.type : nullptr;
  if (only != nullptr && only->derivesFrom(type) && (only != type || !items.front().copiesItself())) {
    initialize(place, items.front());
    return;
  }
  if (only != nullptr &&
      ((only->name == "uint3" && type->name == "dim3") || (only->name == "dim3" && type->name == "uint3"))) {
    m_.memory.store(place, loaded(items.front().value, at), at);
    return;
  }
  if (type->record != nullptr && callOverloads({type->record->constructors, type->frame, place}, items, at)) return;
  // Members without an item become 0, except that the components of a `dim3` default to 1.
  const std::uint64_t blank = type->record == nullptr && type->name == "dim3" ? 1 : 0;
  m_.threads.spend(static_cast<std::int64_t>(type->scalars));
  type->forEachLeaf(
      [&](const Type* leaf, std::uint64_t offset) { m_.memory.poke(place, offset, Value::constant(leaf, blank)); });
  const auto takesItems = [&](const Function* constructor) { return constructor->parameters.size() >= items.size(); };
  const bool needsConstructor =
      type->record != nullptr && !items.empty() && std::ranges::any_of(type->record->constructors, takesItems);
  if (!needsConstructor) fill(place, items, at);
  if (items.empty() || (type->kind == TypeKind::Array && items.front().expr->designator.empty())) return;
  // Items are left over, because the constructor is inherited or defined elsewhere, or because a designator skips a
  // member. So the whole object becomes unknown.
  const ReasonId reason = m_.untracked(at, "an initialization that is not followed");
  for (const Argument& item : items) handOver(item, at, Passing::ByValue);
  m_.memory.locals.forget(place.target, reason);
}

/// Takes as many items off the front of `items` as the array or struct holds, and gives the rest of it default values.
/// Inner braces may be left out, as in `int a[2][2] = {1, 2, 3, 4}`.
void Evaluator::fill(const Value& place, std::span<const Argument>& items, const Expr& list) {
  const auto level = m_.deeper();
  const Type& type = *place.type;
  const bool isArray = type.kind == TypeKind::Array;
  const std::uint64_t members = type.isUnion ? std::min<std::size_t>(type.members.size(), 1) : type.members.size();
  const std::uint64_t parts = isArray ? type.extent : members;
  std::uint64_t at = 0;
  for (; at < parts && !items.empty(); ++at) {
    const Value part = isArray ? m_.memory.partOf(place, type.target, at * type.target->size)
                               : m_.memory.partOf(place, type.members[at].type, type.members[at].offset);
    const Argument& item = items.front();
    if (!item.expr->designator.empty() && (isArray || item.expr->designator != type.members[at].name)) break;
    const bool constructs = part.type->record != nullptr && !part.type->record->constructors.empty();
    if (part.type->isAggregate() && !item.isList() && !item.value.type->derivesFrom(part.type) && !constructs &&
        item.value.type->unknown == 0) {
      fill(part, items, list);
    } else {
      initialize(part, item);
      items = items.subspan(1);
    }
  }
  if (isArray) initializeByDefault(place, list, at);
  if (type.record != nullptr && (!type.isUnion || at == 0)) initializeMembers(place, nullptr, list, at);
}

/// Runs default constructors and default member initializers. An array is initialized from element `first` on.
void Evaluator::initializeByDefault(const Value& place, const Expr& at, std::uint64_t first) {
  const auto level = m_.deeper();
  const Type& type = *place.type;
  const Type* element = &type;
  while (element->kind == TypeKind::Array) element = element->target;
  if (type.unknown != 0 || (element->record == nullptr && element->name != "dim3")) return;
  if (type.kind == TypeKind::Array) {
    for (std::uint64_t index = first; index < type.extent; ++index)
      initializeByDefault(m_.memory.partOf(place, type.target, index * type.target->size), at);
  } else if (type.record == nullptr) {
    initializeFromList(place, {}, at);
  } else if (!callOverloads({type.record->constructors, type.frame, place}, {}, at)) {
    initializeMembers(place, nullptr, at);
  }
}

/// Initializes a struct's members from number `first` on. Each takes its value from the constructor's initializer list,
/// which is evaluated in the running frame, or else from its default member initializer.
void Evaluator::initializeMembers(const Value& place, const Function* constructor, const Expr& at, std::size_t first) {
  const std::span<const MemberInitializer> listed =
      constructor != nullptr ? std::span(constructor->initializers) : std::span<const MemberInitializer>();
  const Record& record = *place.type->record;
  if (record.destroysItself) unmodelledBarrier(m_, at, "this object's destructor is not run");
  // A delegating constructor hands the whole object to another one.
  if (listed.size() == 1 && listed.front().member == record.name) {
    initialize(place, argumentFrom(*listed.front().value));
    return;
  }
  for (const Member& member : std::span(place.type->members).subspan(first)) {
    const Value part = m_.memory.partOf(place, member.type, member.offset);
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
