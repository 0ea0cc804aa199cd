#include "script/memory/shared_contents.h"

#include <unordered_set>

#include "script/values/scalar_bits.h"
#include "trace/bytes.h"

namespace bankscope::script {
namespace {

/// The states of a byte, each repeated for the eight bytes of the widest scalar. A known byte has the state 0.
constexpr std::uint64_t unknownBytes = 0x0101'0101'0101'0101;
/// A byte that was stored on an assumption reads as unknown, but a second store of it changes nothing.
constexpr std::uint64_t assumedBytes = 0x0202'0202'0202'0202;
constexpr auto unknownByte = static_cast<std::uint8_t>(unknownBytes);

}  // namespace

inline std::optional<std::size_t> SharedContents::addressOf(const SharedObject& object, const Value& place, int thread,
                                                            std::uint64_t offset, std::uint64_t size) {
  const auto address = static_cast<std::int64_t>(place.addressAt(thread) + offset);
  if (!place.isKnownAt(thread) || address < object.begin || address > object.end - static_cast<std::int64_t>(size))
    return std::nullopt;
  return address;
}

inline std::optional<std::uint64_t> SharedContents::bitsAt(std::size_t address, std::uint64_t size) const {
  if (address + size > bytes_.size() || size > 8) return std::nullopt;
  if (loadBits(&states_[address], size) != 0) return std::nullopt;
  return loadBits(&bytes_[address], size);
}

Value SharedContents::read(const Value& place, std::uint64_t offset, const Type* type, const Expr& at) {
  const SharedObject* object = allocator_.find(place.target);
  if (object == nullptr || object->unusable) return Value::unknownOf(type, faultReason);
  const Summary& summary = summaryOf(*object);
  ReasonId reason = reasonOr(place.unknown, summary.reason);
  if (reason == 0) reason = reporter_.reasons.because(Cause::Uninitialized, reporter_.visible(at).span);

  Value value = Value::unknownOf(type, reason);
  if (summary.form && type->size == summary.formBytes && type->kind == TypeKind::Integer) value.form = *summary.form;
  if (summary.anyKnown && type->unknown == 0 && !place.isWhollyUnknown() && threads_.active.any()) {
    bool isInFlux = false;
    const auto bitsFor = [&](int thread) {
      const auto address = addressOf(*object, place, thread, offset, type->size);
      const bool isSettled = !address || !order.isInFlux(static_cast<Address>(*address), thread / warpLanes);
      isInFlux |= !isSettled;
      return address && isSettled ? bitsAt(*address, type->size) : std::nullopt;
    };
    if (place.varying || order.hasUpdates()) {
      value = gather(threads_, type, reason, bitsFor);
    } else if (const auto bits = bitsFor(0)) {
      value = {.type = type, .bits = fitted(*bits, *type), .form = threads_.freshSymbolic()};
    }
    if (isInFlux) value.unknown = reporter_.reasons.because(Cause::Order, reporter_.visible(at).span);
    if (const auto bits = !place.varying && value.varying ? commonBits(threads_, value) : std::nullopt)
      value = {.type = type, .bits = *bits, .form = value.form};
  }
  value.alike = place.isAlike();
  const bool mayBeAddress = type->kind == TypeKind::Integer && (type->size == 8 || !summary.target.isBuffer());
  if (type->isPointer() || mayBeAddress) value.target = summary.target;
  value.mixed = type->isPointer() && summary.target != ObjectId{};
  return value;
}

/// Writes the bytes, and returns whether they were known to hold those bits already.
bool SharedContents::put(std::size_t address, std::uint64_t size, std::optional<std::uint64_t> bits, bool isAssumed) {
  if (address + size > bytes_.size()) {
    bytes_.resize(2 * (address + size));
    states_.resize(bytes_.size(), unknownByte);
  }
  if (!bits) {
    std::fill_n(&states_[address], size, unknownByte);
    return false;
  }
  const std::uint64_t before = loadBits(&bytes_[address], size);
  const bool wasKnown = (loadBits(&states_[address], size) & unknownBytes) == 0;
  storeBits(&bytes_[address], size, *bits);
  storeBits(&states_[address], size, isAssumed ? assumedBytes : 0);
  return wasKnown && before == loadBits(&bytes_[address], size);
}

/// For a store of one unknown value by all threads: every thread but the first at each address repeats what is there.
ThreadMask SharedContents::repeatsOfAlike(const Value& place) const {
  ThreadMask repeats;
  std::unordered_set<std::uint64_t> seen;
  threads_.spendEachWarp(place.varying ? 64 : 16);
  threads_.active.forEach([&](int thread) {
    if (!seen.insert(place.at(thread)).second) repeats.add(thread);
  });
  return repeats;
}

namespace {

/// A bound on an array's unknown values lasts only while every store has the same.
Symbolic boundOfBoth(const std::optional<Symbolic>& earlier, bool isSameSize, const Symbolic& stored) {
  const bool isSame = !earlier || (earlier->isBound() && isSameSize && earlier->offset == stored.offset);
  return stored.isBound() && isSame ? stored : Symbolic::irrelevant();
}

}  // namespace

ThreadMask SharedContents::write(const Value& place, std::uint64_t offset, const Value& value) {
  const SharedObject* object = allocator_.find(place.target);
  if (object == nullptr || object->unusable || threads_.active.none()) return {};
  Summary& summary = summaryOf(*object);
  if (value.target.isShared() || summary.target == ObjectId{}) summary.target = value.target;
  if (!place.isKnownIn(threads_.active) || value.type->unknown != 0) {
    forget(place.target, reasonOr(place.unknown, value.type->unknown));
    return {};
  }
  const std::uint64_t size = value.type->size;
  if (value.unknown != 0) {
    summary.reason = value.unknown;
    summary.form = boundOfBoth(summary.form, summary.formBytes == size, value.form);
    summary.formBytes = size;
  }
  ThreadMask repeats = value.isWhollyUnknown() && value.alike ? repeatsOfAlike(place) : ThreadMask();
  if (value.isWhollyUnknown() && !summary.anyKnown) return repeats;

  if ((threads_.active & threads_.assumed).any()) summary.reason = reasonOr(threads_.assumptionReason, untrackedReason);
  threads_.spendEachWarp(12);
  threads_.active.forEach([&](int thread) {
    const auto address = addressOf(*object, place, thread, offset, size);
    if (!address) return;
    const bool known = value.isKnownAt(thread) && size <= 8;
    summary.anyKnown |= known;
    if (put(*address, size, known ? std::optional(value.at(thread)) : std::nullopt, threads_.assumed.has(thread)))
      repeats.add(thread);
  });
  if (value.varying && summary.anyKnown && size <= 8) forgetContested(*object, place, offset, value);
  return repeats;
}

/// Where threads of one store write different values to one place, any of them may win.
void SharedContents::forgetContested(const SharedObject& object, const Value& place, std::uint64_t offset,
                                     const Value& value) {
  const std::uint64_t size = value.type->size;
  const std::uint64_t mask = byteMask(size);
  threads_.active.forEach([&](int thread) {
    const auto address = addressOf(object, place, thread, offset, size);
    if (!address || (value.isKnownAt(thread) && loadBits(&bytes_[*address], size) == (value.at(thread) & mask))) return;
    put(*address, size, std::nullopt, false);
    if (!value.isKnownAt(thread)) return;
    if (contested_ == 0) {
      contested_ = reporter_.reasons.add(
          {Cause::Untracked, "a place where several threads store different values, so that their order decides"});
    }
    summaryOf(object).reason = contested_;
  });
}

Value SharedContents::update(const Value& place, const AtomicOperands& atomic, ScalarType type, TokenSpan span) {
  const ReasonId byOrder = reporter_.reasons.because(Cause::Order, span);
  const SharedObject* object = allocator_.find(place.target);
  if (object == nullptr || object->unusable || threads_.active.none()) return Value::unknownOf(place.type, byOrder);
  Summary& summary = summaryOf(*object);
  summary.form = Symbolic::irrelevant();
  // The atomics that an assumption has left out may go anywhere in the array, and come first.
  const bool isAssumed = (threads_.active & threads_.assumed).any();
  if (!place.isKnownIn(threads_.active) || isAssumed) {
    order.announceAnywhere();
    forgetValues(*object, isAssumed ? reasonOr(threads_.assumptionReason, byOrder) : place.unknown);
    allocator_.find(place.target)->array.unknownStores |= !place.isKnownIn(threads_.active);
    return Value::unknownOf(place.type, byOrder);
  }
  threads_.spendEachWarp(24);
  threads_.active.forEach([&](int thread) {
    if (const auto address = addressOf(*object, place, thread, 0, type.bytes)) order.announce(*address, thread);
  });
  if (const ReasonId reason = reasonOr(atomic.operand.unknown, atomic.expected.unknown)) summary.reason = reason;
  bool isOrdered = false;
  Value result = gather(threads_, place.type, byOrder, [&](int thread) -> std::optional<std::uint64_t> {
    const auto address = addressOf(*object, place, thread, 0, type.bytes);
    if (!address) return std::nullopt;
    const std::optional<std::uint64_t> old = bitsAt(*address, type.bytes);
    const std::optional<AtomicUpdate> update = old ? atomic.at(thread, type) : std::nullopt;
    const bool isSure = update && order.settle(*address, update->commutesAs(*old));
    isOrdered |= update && !isSure;
    put(*address, type.bytes, isSure ? std::optional(update->appliedTo(*old)) : std::nullopt, false);
    return old && atomic.isResultUsed && order.claimResult(*address) ? old : std::nullopt;
  });
  if (isOrdered) summary.reason = byOrder;
  return result;
}

void SharedContents::forget(ObjectId id, ReasonId reason) {
  SharedObject* object = allocator_.find(id);
  if (object == nullptr) return;
  object->array.unknownStores = true;
  forgetValues(*object, reason);
}

void SharedContents::forgetValues(const SharedObject& object, ReasonId reason) {
  Summary& summary = summaryOf(object);
  summary.reason = reason;
  summary.form = Symbolic::irrelevant();
  if (!std::exchange(summary.anyKnown, false)) return;
  const auto within = [&](std::int64_t address) {
    return states_.begin() + std::min<std::int64_t>(address, std::ssize(states_));
  };
  threads_.spend((within(object.end) - within(object.begin)) / 128);
  std::fill(within(object.begin), within(object.end), unknownByte);
}

}  // namespace bankscope::script
