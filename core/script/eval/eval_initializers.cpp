#include <algorithm>

#include "script/builtins/builtins.h"
#include "script/eval/evaluator.h"

// Initialization: constructors, lists in braces and default member initializers.

namespace bankscope::script {
namespace {

/// The number of elements or members that a list in braces initializes.
std::uint64_t partsOf(const Type& type) {
  if (type.kind == TypeKind::Array) return type.extent;
  return type.isUnion ? std::min<std::size_t>(type.members.size(), 1) : type.members.size();
}

bool areDim3AndUint3(const Type& a, const Type& b) {
  return (a.name == "uint3" && b.name == "dim3") || (a.name == "dim3" && b.name == "uint3");
}

bool takesByReference(std::span<const Function* const> callees, std::size_t index) {
  return std::ranges::any_of(callees, [&](const Function* callee) {
    const Expr* type = index < callee->parameters.size() ? callee->parameters[index]->type : nullptr;
    return type != nullptr && (type->kind == ExprKind::ReferenceTo || type->isMutableReference());
  });
}

}  // namespace

Argument Evaluator::argumentFrom(const Expr& expr) {
  return {expr.kind == ExprKind::List ? Value{} : evaluate(expr), &expr};
}

/// Evaluates the arguments of a call or the items of a list. Where one of the `callees` takes a reference, the
/// argument is evaluated as a place, so that even `f(c ? a : b)` can change `a` or `b`.
std::vector<Argument> Evaluator::argumentsOf(const Expr& expr, std::span<const Function* const> callees) {
  std::vector<Argument> arguments;
  arguments.reserve(expr.items.size());
  LocalMemory& locals = m_.memory.locals;
  for (const Expr* item : expr.items) {
    const std::uint64_t before = locals.clock();
    const bool binds = item->kind != ExprKind::List && takesByReference(callees, arguments.size());
    Argument argument = binds ? Argument{placeOf(*item), item} : argumentFrom(*item);
    // A variable is read only when it is passed, which is too late if an argument after it changes it, as in `{i,
    // ++i}`.
    const auto isChanged = [&](const Argument& earlier) {
      const bool isBound = takesByReference(callees, static_cast<std::size_t>(&earlier - arguments.data()));
      return earlier.value.isPlace() && earlier.value.type->kind != TypeKind::Array && !isBound &&
             locals.isWrittenSince(earlier.value.target, before);
    };
    constexpr std::size_t mostWatched = 64;
    const auto watched = std::span(arguments).last(std::min(arguments.size(), mostWatched));
    if (locals.clock() != before && std::ranges::any_of(watched, isChanged))
      refuse(*item, "an argument that changes one before it");
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

/// Evaluates `T(arguments)` and `T{arguments}`.
Value Evaluator::construct(const Type* type, std::span<const Argument> arguments, const Expr& at, Initialization how) {
  if (type->kind == TypeKind::Reference && arguments.size() == 1) return referenceTo(type, arguments.front());
  if (type->isAggregate()) {
    Value temporary = m_.memory.locals.create(type, Space::Stack, untrackedReason);
    initializeFromList(temporary, arguments, at, how);
    temporary.category = Category::Temporary;
    return temporary;
  }
  if (type->kind == TypeKind::Unknown) return constructOutside(type, arguments, at);
  if (arguments.empty()) return Value::constant(type, 0);
  const Argument& first = arguments.front();
  return first.isList() ? construct(type, argumentsOf(*first.expr), at) : initializerOf(type, first, how);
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
    m_.memory.store(place, initializerOf(place.type, given), at);
  }
}

/// Tries a copy first, then the struct's constructors, and last fills the members in order.
void Evaluator::initializeFromList(const Value& place, std::span<const Argument> items, const Expr& at,
                                   Initialization how) {
  const Type* type = place.type;
  if (!type->isAggregate() || type->unknown != 0) {
    m_.memory.poke(place, 0, construct(type->unknown != 0 ? m_.types.unknownFor(type->unknown) : type, items, at));
    return;
  }
  const Record* record = type->record;
  const bool hasConstructors = record != nullptr && (!record->constructors.empty() || record->lostConstructor);
  const Type* only = items.size() == 1 ? items.front().value.type : nullptr;
  // A constructor for a derived struct fits better than the copy constructor.
  if (only != nullptr && only->derivesFrom(type) && (only == type || !hasConstructors)) {
    initialize(place, items.front());
    return;
  }
  if (only != nullptr && areDim3AndUint3(*only, *type)) {
    m_.memory.store(place, loaded(items.front().value, at), at);
    return;
  }
  if (only != nullptr && convertInto(place, items.front(), at, how)) return;
  if (hasConstructors && runConstructor(place, items, at, how)) return;
  // Members without an item become 0, except that the components of a `dim3` default to 1.
  const std::uint64_t blank = record == nullptr && type->name == "dim3" ? 1 : 0;
  m_.threads.spend(static_cast<std::int64_t>(type->scalars));
  type->forEachLeaf(
      [&](const Type* leaf, std::uint64_t offset) { m_.memory.poke(place, offset, Value::constant(leaf, blank)); });
  if (!hasConstructors || items.empty()) fill(place, items, at);
  // Items are left over if no constructor takes them, or if a designator skips a member.
  if (!items.empty() && (type->kind != TypeKind::Array || !items.front().expr->designator.empty()))
    giveUpInitializing(place, items, at);
}

/// Initializes a struct from one that derives from it or has a conversion to it. Returns false if the item is neither.
bool Evaluator::convertInto(const Value& place, const Argument& item, const Expr& at, Initialization how) {
  const Type* type = place.type;
  const bool isDerived = item.value.type->derivesFrom(type);
  if (isDerived && type->copiesItself()) return false;
  if (!isDerived &&
      resolver_.conversionOperator(item.value, type, how == Initialization::Direct).outcome == Choice::Outcome::None)
    return false;
  // The copy constructor that C++ supplies is not among the overloads, so it cannot be ranked against them.
  if (type->record != nullptr && resolver_.mayTake(constructorsOf(place), {&item, 1}, at)) {
    uncertainCall({&item, 1}, place, at);
  } else {
    initialize(place,
               {isDerived ? item.value : callConversion(item.value, type, at, how).value_or(item.value), item.expr});
  }
  return true;
}

/// Returns false if none of the struct's constructors takes the items.
bool Evaluator::runConstructor(const Value& place, std::span<const Argument> items, const Expr& at,
                               Initialization how) {
  Overloads constructors = constructorsOf(place);
  constructors.isImplicit = how == Initialization::Copy;
  for (std::size_t index = 0; index < items.size(); ++index) {
    // The item has been evaluated for its value, which no longer shows whether it was an lvalue.
    const Argument& item = items[index];
    if (!item.isList() && !item.value.isPlace() && item.expr->givesPlaceOnlyIfAsked() &&
        mayChangeArgument(constructors.functions, index))
      refuse(*item.expr, "a reference that is bound to this kind of expression");
  }
  Frame& frame = frameForCall();
  const Scoped deeperCall(callDepth_, callDepth_ + 1);
  const Choice choice = resolver_.resolve(constructors, items, frame, at);
  // C++ forbids `T x = {...}` to choose an `explicit` constructor, and compilers differ in what they do then.
  if (at.kind == ExprKind::List && !at.bracketed && choice.function != nullptr && choice.function->isExplicit)
    refuse(at, "an explicit constructor for this list in braces");
  if (choice.outcome == Choice::Outcome::Found) {
    invoke(*choice.function, frame, items, at);
  } else if (choice.outcome == Choice::Outcome::Unseen) {
    giveUpInitializing(place, items, at);
  } else if (choice.outcome == Choice::Outcome::Uncertain ||
             (constructors.partlyLost && !items.empty() && items.front().value.type != place.type)) {
    uncertainCall(items, place, at);
  } else {
    return false;
  }
  return true;
}

void Evaluator::giveUpInitializing(const Value& place, std::span<const Argument> items, const Expr& at) {
  for (const Argument& item : items) handOver(item, at, Passing::ByValue);
  m_.memory.locals.forget(place.target, m_.unmodelled(at, "an initialization that is not followed"));
}

/// Whether an item of a list initializes only the first part of an object, because the object's braces are left out.
bool Evaluator::lacksBraces(const Type& type, const Argument& item) {
  const bool constructs = type.record != nullptr && !type.record->constructors.empty();
  return type.isAggregate() && !item.isList() && !item.value.type->derivesFrom(&type) && !constructs &&
         item.value.type->unknown == 0 && !resolver_.convertsByUser(item, &type);
}

/// Drops the items that `fill` would take for one object from the front of `items`.
void Evaluator::skipItemsOf(const Type& type, std::span<const Expr* const>& items) {
  const auto level = m_.deeper();
  const Expr& first = *items.front();
  if (!type.isAggregate() || first.kind == ExprKind::List || !lacksBraces(type, {dryRun(first), &first})) {
    items = items.subspan(1);
    return;
  }
  for (std::uint64_t at = 0; at < partsOf(type) && !items.empty(); ++at)
    skipItemsOf(type.kind == TypeKind::Array ? *type.target : *type.members[at].type, items);
}

/// Takes as many items off the front of `items` as the array or struct holds, and gives the rest of it default values.
/// Inner braces may be left out, as in `int a[2][2] = {1, 2, 3, 4}`.
void Evaluator::fill(const Value& place, std::span<const Argument>& items, const Expr& list) {
  const auto level = m_.deeper();
  const Type& type = *place.type;
  const bool isArray = type.kind == TypeKind::Array;
  const std::uint64_t parts = partsOf(type);
  std::uint64_t at = 0;
  for (; at < parts && !items.empty(); ++at) {
    const Value part = isArray ? m_.memory.partOf(place, type.target, at * type.target->size)
                               : m_.memory.partOf(place, type.members[at].type, type.members[at].offset);
    const Argument& item = items.front();
    if (!item.expr->designator.empty() && (isArray || item.expr->designator != type.members[at].name)) break;
    if (lacksBraces(*part.type, item)) {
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
  } else if (type.record->constructors.empty() || !runConstructor(place, {}, at, Initialization::Direct)) {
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
  // An initializer may name a member of an anonymous struct or union, or the struct itself through an alias.
  const auto isFollowed = [&](const MemberInitializer& each) {
    const bool isMember = place.type->memberNamed(each.member).type != nullptr;
    return isMember ? std::ranges::count(place.type->members, each.member, &Member::name) > 0 : record.base != nullptr;
  };
  if (!std::ranges::all_of(listed, isFollowed)) refuse(at, "a constructor that initializes an anonymous member");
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
