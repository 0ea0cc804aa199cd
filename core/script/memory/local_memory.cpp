#include "script/memory/local_memory.h"

#include <algorithm>

#include <fmt/format.h>

namespace bankscope::script {
namespace {

bool sameScalar(const Leaf& leaf, std::uint64_t byte, const Type* type) {
  return leaf.type != nullptr && leaf.offset == byte && leaf.type->size == type->size;
}

}  // namespace

Value LocalMemory::create(const Type* type, Space space, ReasonId reason) {
  if (type->scalars + scalars_ + top_ > limits::scalars) {
    throw Fatal(DiagnosticCode::Limit,
                fmt::format("a thread's variables and tables hold more than {} scalars", limits::scalars));
  }
  scalars_ += type->scalars;
  threads_.spend(static_cast<std::int64_t>(type->scalars) + 1);
  if (space == Space::Stack && top_ == stack_.size()) stack_.emplace_back();
  const ObjectId id = ObjectId::of(space, space == Space::Stack ? top_++ : statics_.size());
  Object& object = space == Space::Stack ? stack_[id.index()] : statics_.emplace_back();
  object.type = type;
  object.threads = threads_.active;
  object.written = 0;
  object.gridWide = object.holdsAddress = object.isLost = false;
  type->forEachLeaf([&](const Type* leaf, std::uint64_t) {
    const ReasonId why = reasonOr(leaf->unknown, reason);
    object.cells.push_back({why != 0 ? Value::unknownOf(leaf, why) : Value::constant(leaf, 0)});
  });
  return {.type = type, .bits = id.origin(), .target = id, .role = Role::Place};
}

void LocalMemory::release(std::size_t top) {
  constexpr std::size_t keptCapacity = 256;
  while (top_ > top) {
    Object& object = stack_[--top_];
    scalars_ -= object.cells.size();
    object.cells.clear();
    if (object.cells.capacity() > keptCapacity) object.cells = std::vector<Cell>();
  }
}

LocalMemory::Object* LocalMemory::find(ObjectId id) {
  if (id.space() == Space::Stack) return id.index() < top_ ? &stack_[id.index()] : nullptr;
  return id.space() == Space::Static && id.index() < statics_.size() ? &statics_[id.index()] : nullptr;
}

Value* LocalMemory::scalarIn(const Value& place) {
  Object* object = place.isPlace() && place.isUniform() ? find(place.target) : nullptr;
  return object != nullptr && object->type == place.type && !place.type->isAggregate() ? &object->cells.front().value
                                                                                       : nullptr;
}

Value LocalMemory::read(const Value& place, std::uint64_t offset, const Type* type) {
  const Object* object = find(place.target);
  if (object == nullptr || object->cells.empty()) return Value::unknownOf(type, untrackedReason);
  const Value& first = object->cells.front().value;
  if (object->type == type && !type->isAggregate() && !object->isLost && place.isKnownIn(threads_.active)) return first;
  if (object->type->unknown != 0) return Value::unknownOf(type, object->type->unknown, first.target);
  const bool canBeAddress = type->isPointer() || type->kind == TypeKind::Reference || type->kind == TypeKind::Integer;
  if (place.isWhollyUnknown() || object->isLost) {
    return Value::unknownOf(type, reasonOr(place.unknown, reasonOr(first.unknown, untrackedReason)),
                            canBeAddress ? anyTargetIn(*object) : ObjectId{});
  }
  if (const auto address = commonBits(threads_, place)) {
    Value value = readAt(*object, *address - place.target.origin() + offset, type);
    if (!place.form.isConstant()) value.form = threads_.freshSymbolic();
    return value;
  }
  Value value = readEach(*object, place, offset, type);
  if (place.unknown != 0 && canBeAddress && !value.target.isShared()) value.target = anyTargetIn(*object);
  return value;
}

/// Where an element leads whose index is unknown. That is shared memory if any element leads there.
ObjectId LocalMemory::anyTargetIn(const Object& object) {
  if (!object.holdsAddress) return {};
  threads_.spend(std::ssize(object.cells));
  ObjectId chosen;
  for (const Cell& cell : object.cells) {
    if (chosen == ObjectId{} || (cell.value.target.isShared() && !chosen.isShared())) chosen = cell.value.target;
  }
  for (const Cell& cell : object.cells) {
    if (cell.value.target != chosen) loseTrack(cell.value.target);
  }
  return chosen;
}

/// Reads from an address that differs between threads.
Value LocalMemory::readEach(const Object& object, const Value& place, std::uint64_t offset, const Type* type) {
  ReasonId reason = place.unknown;
  Value pointer;
  threads_.spendEachWarp(32);
  Value value = gather(threads_, type, 0, [&](int thread) -> std::optional<std::uint64_t> {
    const std::uint64_t byte = place.addressAt(thread) + offset;
    const Leaf leaf = place.isKnownAt(thread) ? object.leafAt(byte) : Leaf{};
    if (leaf.type == nullptr || byte + type->size > leaf.offset + leaf.type->size || leaf.type->size > 8)
      return std::nullopt;
    const Value& cell = object.cells[leaf.index].value;
    if (!pointer.target.isShared()) pointer.target = cell.target;
    if (cell.isKnownAt(thread)) return cell.at(thread) >> 8 * (byte - leaf.offset);
    reason = cell.unknown;
    return std::nullopt;
  });
  if (value.unknown != 0 && reason != 0) value.unknown = reason;
  value.target = pointer.target;
  value.mixed = pointer.target != ObjectId{};
  return value;
}

/// Extracts `count` bytes of a value from byte `from` on, as an unsigned 64-bit integer.
Value LocalMemory::bytesOf(const Value& value, std::uint64_t from, std::uint64_t count) {
  if (value.type->size > 8 || value.type->isPointer())
    return Value::unknownOf(types_.sizeType, untrackedReason, value.target);
  const Value shifted = alu_.binary(Operator::ShiftRight, alu_.reinterpret(value, types_.sizeType), 8 * from);
  return alu_.binary(Operator::And, shifted, byteMask(count));
}

Value LocalMemory::readAt(const Object& object, std::uint64_t byte, const Type* type) {
  Leaf leaf = object.leafAt(byte);
  // A number does not show which variable it is the address of.
  if (leaf.type != nullptr && leaf.type->isPointer() && type->isArithmetic())
    loseTrack(object.cells[leaf.index].value.target);
  if (sameScalar(leaf, byte, type)) return alu_.reinterpret(object.cells[leaf.index].value, type);
  // The read goes through a cast or a union, so piece the value together from the scalars that hold its bytes.
  Value bits = Value::constant(types_.sizeType, 0);
  for (std::uint64_t done = 0; done < type->size && !bits.isWhollyUnknown(); leaf = object.leafAt(byte + done)) {
    if (leaf.type == nullptr || type->size > 8) return Value::unknownOf(type, untrackedReason);
    const std::uint64_t from = byte + done - leaf.offset;
    const std::uint64_t count = std::min(leaf.type->size - from, type->size - done);
    bits =
        alu_.binary(Operator::Or, bits,
                    alu_.binary(Operator::ShiftLeft, bytesOf(object.cells[leaf.index].value, from, count), 8 * done));
    done += count;
  }
  return type->unknown != 0 ? Value::unknownOf(type, type->unknown) : alu_.reinterpret(bits, type);
}

void LocalMemory::write(const Value& place, std::uint64_t offset, const Value& value) {
  const Object* object = find(place.target);
  if (object == nullptr || object->cells.empty() || threads_.active.none()) return;
  if (object->gridWide) {
    const Scoped everyone(threads_.active, threads_.all());
    writeSomewhere(place.target, value, untrackedReason);
  } else if (object->type == value.type && place.isKnownIn(threads_.active)) {
    set(place.target, 0, value);
  } else if (object->type->unknown != 0 || value.type->unknown != 0 || !place.isKnownIn(threads_.active)) {
    writeSomewhere(place.target, value, reasonOr(place.unknown, reasonOr(value.unknown, untrackedReason)));
  } else if (!place.varying) {
    writeAt(place.target, place.bits - place.target.origin() + offset, value);
  } else {
    const Scoped restore(threads_.active, threads_.active);
    for (ThreadMask left = threads_.active; left.any(); left -= threads_.active) {
      threads_.spend(4 * left.warpCount());
      threads_.active = left.likeFirst([&](int thread) { return place.at(thread); });
      writeAt(place.target, place.addressAt(left.first()) + offset, value);
    }
  }
}

/// Any scalar of the object may be the one that gets the value.
void LocalMemory::writeSomewhere(ObjectId id, const Value& value, ReasonId reason) {
  forget(id, reason);
  loseTrack(value.target);
  if (!value.target.isShared()) return;
  Object& object = *find(id);
  object.holdsAddress = true;
  for (Cell& cell : object.cells) {
    if (cell.value.type->kind == value.type->kind || cell.value.type->unknown != 0) cell.value.target = value.target;
  }
}

void LocalMemory::writeAt(ObjectId id, std::uint64_t byte, const Value& value) {
  const Object& object = *find(id);
  const std::uint64_t size = value.type->size;
  for (std::uint64_t done = 0; done < size;) {
    const Leaf leaf = object.leafAt(byte + done);
    if (leaf.type == nullptr) {
      ++done;
      continue;
    }
    if (sameScalar(leaf, byte, value.type)) {
      set(id, leaf.index, alu_.reinterpret(value, leaf.type));
      return;
    }
    const std::uint64_t from = byte + done - leaf.offset;
    const std::uint64_t count = std::min(leaf.type->size - from, size - done);
    Value bits = alu_.binary(Operator::ShiftLeft, bytesOf(value, done, count), 8 * from);
    if (count < leaf.type->size && !bits.isWhollyUnknown()) {
      const Value old = bytesOf(object.cells[leaf.index].value, 0, leaf.type->size);
      bits = alu_.binary(Operator::Or, bits, alu_.binary(Operator::And, old, ~(byteMask(count) << 8 * (from % 8))));
    }
    set(id, leaf.index, alu_.reinterpret(bits, leaf.type));
    done += count;
  }
}

/// If all threads that can see the object write it together, the value is replaced whole, and a uniform one stays
/// uniform.
void LocalMemory::assign(const Object& object, Value& into, const Value& value, const ThreadMask& threads) {
  if (object.threads == threads || (object.threads - threads - threads_.exited).none()) {
    into = value;
  } else {
    blend(threads_, into, value, threads);
  }
}

void LocalMemory::set(ObjectId id, std::size_t index, const Value& value) {
  Object& object = *find(id);
  Cell& cell = object.cells[index];
  const bool outlivesCheckpoint = id.space() == Space::Stack && id.index() < keeping_.objects;
  if (cell.written < keeping_.time && outlivesCheckpoint) trail_.push_back({id, index, cell.value, cell.written});
  const bool isFirstWrite = cell.written == 0;
  cell.written = object.written = ++clock_;
  if (cell.value.target.isShared() && threads_.assumed.any()) cell.formerTarget = cell.value.target;
  if (threads_.assumed.any() && cell.value.target != value.target) loseTrack(cell.value.target);
  object.holdsAddress |= value.target != ObjectId{};
  // The first write is the initializer, which replaces no value.
  cell.hasDiffered |= !isFirstWrite && !cell.value.isAlike();
  assign(object, cell.value, value, threads_.active);
  cell.value.fault = 0;
}

void LocalMemory::forget(ObjectId id, ReasonId reason) {
  globals_.forget(id);
  const Object* object = find(id);
  if (object == nullptr || threads_.active.none()) return;
  threads_.spend(static_cast<std::int64_t>(object->cells.size()));
  for (std::size_t index = 0; index < object->cells.size(); ++index) {
    const Value& old = object->cells[index].value;
    set(id, index, Value::unknownOf(old.type, reason, old.target));
  }
}

std::vector<ObjectId> LocalMemory::targetsBehind(ObjectId id) {
  std::vector<ObjectId> targets;
  for (std::size_t next = 0;; id = targets[next++]) {
    const Object* object = find(id);
    for (const Cell& cell : object != nullptr && object->holdsAddress ? object->cells : std::span<const Cell>()) {
      threads_.spend(1 + std::ssize(targets) / 8);
      const ObjectId target = cell.value.target;
      if (target != ObjectId{} && std::ranges::count(targets, target) == 0) targets.push_back(target);
    }
    if (next == targets.size()) return targets;
  }
}

void LocalMemory::forgetBehind(ObjectId id, ReasonId reason) {
  for (const ObjectId target : targetsBehind(id)) forget(target, reason);
}

ObjectId LocalMemory::sharedBehind(ObjectId id) {
  if (id.isShared()) return id;
  const std::vector<ObjectId> targets = targetsBehind(id);
  const auto found = std::ranges::find_if(targets, &ObjectId::isShared);
  return found == targets.end() ? ObjectId{} : *found;
}

void LocalMemory::forgetSince(std::uint64_t time, const ThreadMask& threads, ReasonId reason, bool choseAlike) {
  if (time == clock_) return;
  threads_.spend(static_cast<std::int64_t>(top_ / 8));
  for (Object& object : std::span(stack_).first(top_)) {
    if (object.written <= time) continue;
    threads_.spend(static_cast<std::int64_t>(object.cells.size() / 8 + 1));
    for (Cell& cell : object.cells) {
      if (cell.written <= time) continue;
      const bool wasShared = cell.formerTarget.isShared() && !cell.value.target.isShared();
      Value either = Value::unknownOf(cell.value.type, reason, wasShared ? cell.formerTarget : cell.value.target);
      either.alike = choseAlike && !cell.hasDiffered && cell.value.isAlike();
      assign(object, cell.value, either, threads);
    }
  }
}

std::vector<std::array<std::uint32_t, 3>> LocalMemory::writesSince(std::uint64_t time) {
  std::vector<std::array<std::uint32_t, 3>> writes;
  threads_.spend(static_cast<std::int64_t>(top_ / 8));
  for (std::uint32_t id = 0; id < top_; ++id) {
    if (stack_[id].written <= time) continue;
    const std::vector<Cell>& cells = stack_[id].cells;
    threads_.spend(2 * std::ssize(cells));
    for (std::uint32_t at = 0; at < cells.size(); ++at) {
      if (cells[at].written > time) writes.push_back({id, at, cells[at].value.target.number});
    }
  }
  return writes;
}

LocalMemory::Checkpoint LocalMemory::remember() { return std::exchange(keeping_, {trail_.size(), ++clock_, top_}); }

void LocalMemory::restore(const Checkpoint& outer, const ThreadMask& threads) {
  for (std::size_t at = trail_.size(); at-- > keeping_.trail;) {
    const Overwritten& old = trail_[at];
    Object* object = find(old.object);
    if (object == nullptr || old.cell >= object->cells.size()) continue;
    Value& value = object->cells[old.cell].value;
    // If the first arm made it point to shared memory, keep that. Otherwise a later access through it would go unseen.
    const ObjectId target = value.target;
    if (value.type != old.value.type || (target.isShared() && !old.value.target.isShared())) continue;
    if (target != old.value.target) loseTrack(target);
    object->cells[old.cell].hasDiffered |= !value.isAlike();
    assign(*object, value, old.value, threads);
  }
  // The outer checkpoint needs only the entries for cells that it has not logged already.
  const auto added = trail_.begin() + static_cast<std::ptrdiff_t>(keeping_.trail);
  const auto unwanted = [&](const Overwritten& old) {
    return old.written >= outer.time || old.object.index() >= outer.objects;
  };
  trail_.erase(std::remove_if(added, trail_.end(), unwanted), trail_.end());
  keeping_ = outer;
}

}  // namespace bankscope::script
