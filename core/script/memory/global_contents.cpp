#include "script/memory/global_contents.h"

#include <algorithm>

#include <fmt/format.h>

#include "script/values/data_range.h"

namespace bankscope::script {

std::optional<ScalarType> scalarTypeOf(const Type& type) {
  using Kind = ScalarType::Kind;
  if (type.kind == TypeKind::Array) return scalarTypeOf(*type.target);
  if (type.unknown != 0 || type.doubt != 0) return std::nullopt;
  if (type.kind == TypeKind::Record && !type.stored.empty()) {
    const std::optional<ScalarType> first = scalarTypeOf(*type.stored.front().type);
    const auto isAlike = [&](const Member& member) { return scalarTypeOf(*member.type) == first; };
    const bool isEven = first && type.scalars * first->bytes == type.size && std::ranges::all_of(type.stored, isAlike);
    return isEven ? first : std::nullopt;
  }
  const auto bytes = static_cast<std::uint32_t>(type.size);
  if (type.kind == TypeKind::Bool) return ScalarType{Kind::Bool, 1};
  if (type.kind == TypeKind::Integer) return ScalarType{type.isSigned ? Kind::Signed : Kind::Unsigned, bytes};
  if (type.kind == TypeKind::Real || (type.kind == TypeKind::Inexact && type.name == "half"))
    return ScalarType{Kind::Float, bytes};
  return type.kind == TypeKind::Inexact && type.name == "bfloat16" ? std::optional(ScalarType{Kind::Bfloat, 2})
                                                                   : std::nullopt;
}

const Type* typeFor(TypeTable& types, ScalarType scalar) { return types.builtin(nameOf(scalar)); }

void GlobalContents::start(GlobalMemory memory, bool needsAddresses) {
  memory_ = std::move(memory);
  hasAddresses_ = needsAddresses || memory_.isTracked();
}

bool GlobalContents::isNamed(const Buffer& buffer) const {
  return std::ranges::any_of(memory_.settings(), [&](const DataSetting& each) { return buffer.isNamedBy(each); });
}

Value GlobalContents::pointerTo(const Buffer& buffer, const Type* type, TokenSpan name) {
  const ReasonId reason = reporter_.reasons.add({Cause::Pointer, buffer.name, name, buffer.type});
  if (!hasAddresses_) return Value::unknownOf(type, reason);
  const tl::expected<BufferId, Diagnostic> id = memory_.add(buffer);
  if (!id) throw Fatal(id.error(), reporter_.stream().rangeOf(name));
  const ObjectId target = ObjectId::of(Space::Global, *id + 1);
  pointers_.push_back(reason);
  isLost_.push_back(false);
  storedReasons_.push_back(0);
  alu_.addBuffer({reason, memory_.hasData(*id)});
  return {.type = type, .bits = target.origin(), .form = threads_.freshSymbolic(), .target = target};
}

GlobalMemory::Access GlobalContents::accessOf(const Value& place, std::uint64_t offset, std::uint64_t bytes,
                                              int thread) {
  return {bufferOf(place.target), place.addressAt(thread) + static_cast<std::int64_t>(offset),
          static_cast<std::uint32_t>(bytes), thread};
}

Value GlobalContents::unknownData(const Value& place, const Type* type, const Expr& at) {
  const bool isGiven = place.target.isBuffer() && memory_.hasData(bufferOf(place.target));
  Value value = Value::unknownOf(
      type, isGiven ? reasonOr(place.unknown, untrackedReason) : reasonFor(GlobalMemory::Doubt::NoData, place, at));
  value.alike = place.isAlike();
  if (!isGiven) boundByType(value);
  return value;
}

ReasonId GlobalContents::reasonFor(GlobalMemory::Doubt doubt, const Value& place, const Expr& at) {
  Reasons& reasons = reporter_.reasons;
  const TokenSpan span = reporter_.visible(at).span;
  if (doubt == GlobalMemory::Doubt::Order) return reasons.because(Cause::Order, span);
  if (doubt == GlobalMemory::Doubt::Overwritten && storedReasons_[bufferOf(place.target)] != 0)
    return storedReasons_[bufferOf(place.target)];
  if (doubt == GlobalMemory::Doubt::Overwritten || doubt == GlobalMemory::Doubt::Fault)
    return reasons.because(doubt == GlobalMemory::Doubt::Fault ? Cause::PastData : Cause::Overwritten, span);
  return reasons.dataBehind(place.target.isBuffer() ? pointers_[bufferOf(place.target)] : place.unknown, span);
}

void GlobalContents::noteAddresses(const Value& place, std::uint64_t offset, std::uint64_t bytes) {
  if (!memory_.isTracked() || memory_.hidesData() || !place.target.isBuffer()) return;
  threads_.active.forEach([&](int thread) {
    if (place.isKnownAt(thread)) memory_.noteAddress(accessOf(place, offset, bytes, thread));
  });
}

Value GlobalContents::read(const Value& place, std::uint64_t offset, const Type* type, const Expr& at) {
  noteAddresses(place, offset, type->size);
  if (!place.target.isBuffer() || !memory_.isTracked() || place.isWhollyUnknown() || !type->isArithmetic() ||
      type->size > 8 || threads_.active.none() || !memory_.mayKnow(bufferOf(place.target)))
    return unknownData(place, type, at);
  using enum GlobalMemory::Doubt;
  GlobalMemory::Doubt doubt = None;
  Value value = gather(threads_, type, place.unknown, [&](int thread) -> std::optional<std::uint64_t> {
    if (!place.isKnownAt(thread)) return std::nullopt;
    const GlobalMemory::Loaded loaded = memory_.load(accessOf(place, offset, type->size, thread));
    if (loaded.doubt == None) return loaded.bits;
    // A thread that is here only on an assumption may never make the read.
    if (loaded.doubt == Fault && !threads_.assumed.has(thread))
      throw Fatal(memory_.fault(), reporter_.stream().rangeOf(reporter_.visible(at).span));
    doubt = loaded.doubt;
    return std::nullopt;
  });
  if (doubt != None) value.unknown = reasonFor(doubt, place, at);
  if (doubt == NoData && value.isWhollyUnknown()) boundByType(value);
  value.alike = place.isAlike();
  if (const auto bits = place.varying ? std::nullopt : commonBits(threads_, value)) {
    value.varying = {};
    value.bits = *bits;
  }
  return value;
}

bool GlobalContents::isCertainWrite(const Value& place) {
  if (!memory_.isTracked() || threads_.active.none()) return false;
  const bool isKnown = place.target.isBuffer() && place.isKnownIn(threads_.active) && place.type->unknown == 0;
  if (isKnown && (threads_.active & threads_.assumed).none()) return true;
  forget(place.target);
  // An array that nothing declares is one of its own.
  const bool isApart = isKnown || (!place.target.isBuffer() && place.type->kind == TypeKind::Unknown);
  if (isApart) return false;
  forgetLost();
  for (BufferId id = 0; id < memory_.bufferCount() && !place.target.isBuffer(); ++id) memory_.forget(id);
  return false;
}

void GlobalContents::forgetLost() {
  for (BufferId id = 0; id < memory_.bufferCount(); ++id) {
    if (isLost_[id]) memory_.forget(id);
  }
}

void GlobalContents::write(const Value& place, std::uint64_t offset, const Value& value) {
  if (value.type != nullptr) noteAddresses(place, offset, value.type->size);
  if (!isCertainWrite(place)) return;
  const std::uint64_t size = value.type->size;
  // An address here is not the one that a GPU would store.
  const bool isNumber = size <= 8 && value.type->isArithmetic() && !value.target.isBuffer();
  threads_.spendEachWarp(32);
  if (!value.isKnownIn(threads_.active)) storedReasons_[bufferOf(place.target)] = value.unknown;
  threads_.active.forEach([&](int thread) {
    const auto bits = isNumber && value.isKnownAt(thread) ? std::optional(value.at(thread)) : std::nullopt;
    for (std::uint64_t done = 0; done < size; done += 8)
      memory_.store(accessOf(place, offset + done, std::min<std::uint64_t>(size - done, 8), thread), bits);
  });
}

void GlobalContents::update(const Value& place, std::uint32_t bytes,
                            const std::function<std::optional<AtomicUpdate>(int)>& updateOf) {
  noteAddresses(place, 0, bytes);
  if (!isCertainWrite(place)) return;
  threads_.spendEachWarp(48);
  threads_.active.forEach([&](int thread) { memory_.update(accessOf(place, 0, bytes, thread), updateOf(thread)); });
}

void GlobalContents::forget(ObjectId id) {
  if (id.isBuffer() && threads_.active.any()) memory_.forget(bufferOf(id));
}

void GlobalContents::loseTrack(ObjectId id) {
  if (id.isBuffer()) isLost_[bufferOf(id)] = true;
}

}  // namespace bankscope::script
