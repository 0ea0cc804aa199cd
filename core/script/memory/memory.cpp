#include "script/memory/memory.h"

namespace bankscope::script {

Value Memory::pointee(Value pointer) {
  pointer.isVolatile = pointer.type->toVolatile;
  if (pointer.type->target != nullptr) pointer.type = pointer.type->target;
  pointer.role = Role::Place;
  return pointer;
}

Value Memory::addressOf(Value place) {
  place.type = types_.pointerTo(place.type, place.isVolatile);
  place.isVolatile = false;
  place.role = Role::Value;
  return place;
}

/// A struct moves in pieces as wide as its alignment allows: a float3 in three, a float4 in one.
void Memory::issueWhole(const Value& place, Access access, const Expr& at) {
  if (!place.target.isShared()) return;
  const Type& type = *place.type;
  access.bytes = type.unknown != 0 ? 4 : static_cast<int>(std::min<std::uint32_t>(type.alignment, 16));
  do {
    threads_.spend(1);
    issuer.issue(place, access, at);
    access.offset += access.bytes;
  } while (access.offset < type.size);
}

Value Memory::load(const Value& place, const Expr& at, std::uint16_t usedBytes) {
  const Type* type = place.type;
  if (place.target.isShared()) issueWhole(place, {.op = Op::Load, .usedBytes = usedBytes}, at);
  if (!type->isAggregate()) return peek(place, 0, type, at);
  if (place.target.isLocal() && !place.mixed) return place;
  const Value copy = locals.create(type, Space::Stack, Reporter::untracked);
  type->forEachLeaf(
      [&](const Type* leaf, std::uint64_t offset) { locals.write(copy, offset, peek(place, offset, leaf, at)); });
  return copy;
}

void Memory::store(const Value& place, const Value& value, const Expr& at) {
  if (!place.type->isAggregate() && !place.target.isShared()) {
    poke(place, 0, value);
    return;
  }
  ThreadMask repeats = threads_.active;
  if (!place.type->isAggregate()) {
    repeats = poke(place, 0, value);
  } else if (place.target != ObjectId{}) {
    threads_.spend(static_cast<std::int64_t>(place.type->scalars));
    place.type->forEachLeaf(
        [&](const Type* leaf, std::uint64_t offset) { repeats &= poke(place, offset, peek(value, offset, leaf, at)); });
  }
  issueWhole(place, {.op = Op::Store, .repeats = &repeats}, at);
}

/// Visits a mixed place once for each object, with only the threads active that lead into it.
template <class Visit>
void Memory::forEachObject(const Value& place, Visit visit) {
  const Scoped restore(threads_.active, threads_.active);
  ThreadMask left = threads_.active - place.unknownAmong(threads_.active);
  Value single = place;
  single.mixed = false;
  if (threads_.active -= left; threads_.active.any()) visit(single);
  for (; left.any(); left -= threads_.active) {
    threads_.spend(4 * left.warpCount());
    single.target = ObjectId::in(place.at(left.first()));
    threads_.active = {};
    left.forEach([&](int thread) {
      if (ObjectId::in(place.at(thread)) == single.target) threads_.active.add(thread);
    });
    visit(single);
  }
}

Value Memory::peek(const Value& place, std::uint64_t offset, const Type* type, const Expr& at) {
  if (place.mixed) {
    Value result = Value::unknownOf(type, Reporter::untracked);
    const ThreadMask all = threads_.active;
    forEachObject(place, [&](const Value& single) {
      const Value part = peek(single, offset, type, at);
      if (threads_.active == all) result = part;
      if (threads_.active != all) alu_.blend(result, part, threads_.active);
    });
    return result;
  }
  if (place.target.isLocal()) return locals.read(place, offset, type);
  if (place.target.isShared()) return contents.read(place, offset, type, at);
  Value value = Value::unknownOf(type, reporter_.because(Cause::GlobalMemory, reporter_.visible(at).span));
  value.alike = place.isAlike();
  return value;
}

ThreadMask Memory::poke(const Value& place, std::uint64_t offset, const Value& value) {
  ThreadMask repeats;
  if (place.mixed) {
    forEachObject(place, [&](const Value& single) { repeats |= poke(single, offset, value); });
  } else if (place.target.isLocal()) {
    locals.write(place, offset, value);
  } else if (place.target.isShared()) {
    repeats = contents.write(place, offset, value);
  }
  return repeats;
}

void Memory::scramble(const Value& place, std::uint64_t bytes, ReasonId reason) {
  const std::uint64_t piece = std::min<std::uint64_t>(std::bit_floor(bytes), 8);
  for (std::uint64_t offset = 0; offset < bytes; offset += piece)
    poke(place, offset, Value::unknownOf(types_.unsignedOf(piece), reason));
}

void Memory::escape(const Value& address, Op op, const Expr& at, std::string_view what) {
  if (threads_.active.none()) return;
  const TokenSpan span = reporter_.visible(at).span;
  const ReasonId reason = reporter_.because(Cause::Library, span);
  if (address.target.isLocal()) locals.forget(address.target, reason);
  if (!address.target.isShared() || reporter_.muted) return;
  reporter_.unsupported(span, what);
  issuer.issueUnknown(address.target, op, at);
  contents.forget(address.target, reason);
}

}  // namespace bankscope::script
