#include "script/memory/memory.h"

namespace bankscope::script {

Value Memory::pointee(Value pointer) {
  pointer.qualify(pointer.type->pointee);
  pointer.category = Category::Usual;
  if (pointer.type->target != nullptr) pointer.type = pointer.type->target;
  pointer.role = Role::Place;
  return pointer;
}

Value Memory::addressOf(Value place) {
  // A pointer may be merged with others, and then no longer shows which array it reads.
  if (SharedObject* object = allocator.find(place.target)) object->mayBeRead |= threads_.active.any();
  place.type = types_.pointerTo(place.type, place.qualifiers());
  place.qualify({});
  place.category = Category::Usual;
  place.role = Role::Value;
  return place;
}

Value Memory::partOf(const Value& place, const Type* type, std::uint64_t offset) {
  Value part = offset == 0 ? place : alu_.advanced(place, offset);
  part.type = type;
  return part;
}

std::optional<Value> Memory::sharedPlaceAt(const Value& address, const Type* type) {
  Value located = address;
  if (!located.target.isShared()) {
    const ThreadMask& active = threads_.active;
    const bool known = active.any() && address.type->isIntegral() && address.isKnownAt(active.first());
    const auto holder = known ? allocator.holderOf(address.signedAt(active.first())) : std::nullopt;
    if (!holder) return std::nullopt;
    located.target = *holder;
  }
  return pointee(alu_.convert(located, types_.pointerTo(type)));
}

Value Memory::load(const Value& place, const Expr& at, std::uint16_t usedBytes) {
  const Type* type = place.type;
  if (issuer.mayBeShared(place)) issuer.issueWhole(place, {.op = Op::Load, .usedBytes = usedBytes}, at);
  if (!type->isAggregate()) return peek(place, 0, type, at);
  if (place.target.isLocal() && !place.mixed) return place;
  const Value copy = locals.create(type, Space::Stack, untrackedReason);
  type->forEachLeaf(
      [&](const Type* leaf, std::uint64_t offset) { locals.write(copy, offset, peek(place, offset, leaf, at)); });
  return copy;
}

void Memory::store(const Value& place, const Value& value, const Expr& at) {
  if (!place.type->isAggregate() && !issuer.mayBeShared(place)) {
    poke(place, 0, value);
    return;
  }
  ThreadMask repeats = threads_.active;
  if (!place.type->isAggregate()) {
    repeats = poke(place, 0, value);
  } else if (place.target.space() != Space::Global || globals.memory().isTracked()) {
    threads_.spend(static_cast<std::int64_t>(place.type->scalars));
    place.type->forEachLeaf(
        [&](const Type* leaf, std::uint64_t offset) { repeats &= poke(place, offset, peek(value, offset, leaf, at)); });
  }
  if (place.type->isAggregate() && place.target.space() == Space::Global &&
      locals.sharedBehind(value.target).isShared())
    escape(value, Op::Load, at, "a pointer to shared memory that is stored where it cannot be followed");
  issuer.issueWhole(place, {.op = Op::Store, .repeats = &repeats}, at);
}

/// For a place that leads into different objects in different threads, calls `visit` once for each object, with only
/// the threads active that lead into it.
template <class Visit>
void Memory::forEachObject(const Value& place, Visit visit) {
  const Scoped restore(threads_.active, threads_.active);
  ThreadMask left = threads_.active - place.unknownAmong(threads_.active);
  Value single = place;
  single.mixed = false;
  // The threads whose address is unknown go first, all together.
  threads_.active -= left;
  if (threads_.active.any()) visit(single);
  for (; left.any(); left -= threads_.active) {
    threads_.spend(4 * left.warpCount());
    single.target = place.objectAt(left.first());
    threads_.active = left.likeFirst([&](int thread) { return place.objectAt(thread); });
    visit(single);
  }
}

Value Memory::peek(const Value& place, std::uint64_t offset, const Type* type, const Expr& at) {
  if (place.mixed) {
    Value result = Value::unknownOf(type, untrackedReason);
    const ThreadMask all = threads_.active;
    forEachObject(place, [&](const Value& single) {
      const Value part = peek(single, offset, type, at);
      if (threads_.active == all) {
        result = part;
      } else {
        blend(threads_, result, part, threads_.active);
      }
    });
    return result;
  }
  if (place.target.isLocal()) return locals.read(place, offset, type);
  if (place.target.isShared()) return contents.read(place, offset, type, at);
  return globals.read(place, offset, type, at);
}

ThreadMask Memory::poke(const Value& place, std::uint64_t offset, const Value& value) {
  ThreadMask repeats;
  if (globals.memory().isTracked() && place.target.space() != Space::Global && !place.isKnownIn(threads_.active))
    globals.forgetLost();
  if (place.mixed) {
    forEachObject(place, [&](const Value& single) { repeats |= poke(single, offset, value); });
  } else if (place.target.isLocal()) {
    locals.write(place, offset, value);
  } else if (place.target.isShared()) {
    repeats = contents.write(place, offset, value);
  } else {
    globals.write(place, offset, value);
  }
  return repeats;
}

Value Memory::update(const Value& place, const AtomicOperands& atomic, const Expr& at) {
  const Type* type = place.type;
  const TokenSpan span = reporter_.visible(at).span;
  const std::optional<ScalarType> scalar = type->isArithmetic() && !place.mixed ? scalarTypeOf(*type) : std::nullopt;
  if (scalar && place.target.isShared() && scalar->bytes >= 4) return contents.update(place, atomic, *scalar, span);
  const ReasonId reason = reporter_.reasons.because(Cause::Order, span);
  if (scalar && place.target.space() == Space::Global) {
    globals.update(place, scalar->bytes, [&](int thread) { return atomic.at(thread, *scalar); });
  } else {
    clobber(place, std::min<std::uint64_t>(type->size, widestAccess), reason);
  }
  return type->isAggregate() ? locals.create(type, Space::Stack, reason) : Value::unknownOf(type, reason);
}

void Memory::clobber(const Value& place, std::uint64_t bytes, ReasonId reason) {
  const std::uint64_t piece = std::min<std::uint64_t>(std::bit_floor(bytes), 8);
  for (std::uint64_t offset = 0; offset < bytes; offset += piece)
    poke(place, offset, Value::unknownOf(types_.unsignedOf(piece), reason));
}

void Memory::escape(const Value& address, Op op, const Expr& at, std::string_view what) {
  if (threads_.active.none()) return;
  const TokenSpan span = reporter_.visible(at).span;
  const ReasonId reason = reporter_.reasons.because(Cause::Library, span);
  const ObjectId shared = locals.sharedBehind(address.target);
  locals.forgetBehind(address.target, reason);
  locals.forget(address.target, reason);
  if (!shared.isShared() || reporter_.muted) return;
  reporter_.unsupported(span, what);
  issuer.issueUnknown(shared, op, at);
  contents.forget(shared, reason);
}

}  // namespace bankscope::script
