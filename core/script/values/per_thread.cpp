#include "script/values/per_thread.h"

#include <algorithm>

#include "script/values/scalar_bits.h"

namespace bankscope::script {
namespace {

bool isAddress(const Value& value) { return value.isPlace() || value.type->isPointer(); }

bool isGlobalPointer(const Value& value) {
  return isAddress(value) && value.isWhollyUnknown() && value.target == ObjectId{};
}

Value someGlobalAddress(Value pointer) {
  pointer.unknown = 0;
  pointer.bits = std::uint64_t{1} << (ObjectId::addressBits - 2);
  return pointer;
}

void blendTargets(Value& into, const Value& from) {
  const bool bothShared = into.target.isShared() && from.target.isShared();
  into.mixed |= from.mixed || (into.target != from.target && (isAddress(into) || bothShared));
  if (from.target.isShared() || into.target == ObjectId{}) into.target = from.target;
}

/// Gives a value a `Varying` that nothing else shares, so that single threads can be changed.
void spread(Threads& threads, Value& value) {
  if (value.varying && value.varying->users == 1) return;
  threads.spend(threads.all().warpCount());
  VaryingRef own = threads.newVarying();
  if (value.varying) {
    own->bits = value.varying->bits;
    own->unknown = value.varying->unknown;
  } else {
    std::ranges::fill(own->bits, value.bits);
    own->unknown = threads.all();
  }
  value.varying = std::move(own);
}

}  // namespace

void markUnknown(const Threads& threads, Value& result, ReasonId reason, const ThreadMask& unknown) {
  if (unknown.none()) return;
  result.unknown = reason;
  result.varying->unknown = unknown;
  if (unknown == threads.active) {
    result.varying = {};
    result.form = Symbolic::irrelevant();
  }
}

Value gather(Threads& threads, const Type* type, ReasonId reason,
             const std::function<std::optional<std::uint64_t>(int)>& function) {
  threads.spendEachWarp(16);
  Value result{.type = type, .varying = threads.newVarying(), .form = threads.freshSymbolic()};
  const Width width(*type);
  ThreadMask unknown;
  threads.active.forEach([&](int thread) {
    const std::optional<std::uint64_t> bits = function(thread);
    if (!bits) unknown.add(thread);
    result.varying->bits[thread] = width.fit(bits.value_or(0));
  });
  markUnknown(threads, result, reasonOr(reason, untrackedReason), unknown);
  return result;
}

void blend(Threads& threads, Value& into, const Value& from, const ThreadMask& chosen) {
  // A pointer to global memory is normally unknown. When it is merged with a shared one, it gets a made-up address, so
  // that its threads are known not to access shared memory.
  if (from.target.isShared() && isGlobalPointer(into)) into = someGlobalAddress(into);
  if (into.target.isShared() && isGlobalPointer(from)) {
    blend(threads, into, someGlobalAddress(from), chosen);
    return;
  }
  blendTargets(into, from);
  const bool sameBits = into.isUniform() && from.isUniform() && into.bits == from.bits;
  if (!sameBits || !into.form.isConstant() || !from.form.isConstant()) {
    into.form = threads.freshSymbolic(std::min(into.form.lowZeros(), from.form.lowZeros()));
  }
  into.alike = false;
  if (sameBits) return;
  if (into.isWhollyUnknown() && from.isWhollyUnknown()) {
    into.unknown = from.unknown;
    return;
  }
  spread(threads, into);
  threads.spend(3 * chosen.warpCount());
  const ThreadMask nowUnknown = from.unknownAmong(chosen);
  into.varying->unknown = (into.unknown != 0 ? into.varying->unknown - chosen : ThreadMask()) | nowUnknown;
  if (nowUnknown.any()) into.unknown = from.unknown;
  if (into.varying->unknown.none()) into.unknown = 0;
  if (into.varying->unknown == threads.all()) into.varying = {};
  if (from.isWhollyUnknown() || !into.varying) return;
  const WarpBits source(from);
  for (const int warp : chosen.warps()) {
    const std::uint64_t* bits = source.of(warp);
    std::uint64_t* result = &into.varying->bits[warp * warpLanes];
    for (const int lane : LanesOf(chosen[warp])) result[lane] = bits[lane];
  }
}

std::optional<std::uint64_t> commonBits(Threads& threads, const Value& value) {
  if (!value.varying) return value.unknown == 0 ? std::optional(value.bits) : std::nullopt;
  if (threads.active.none() || !value.isKnownIn(threads.active)) return std::nullopt;
  threads.spendEachWarp(2);
  const std::uint64_t first = value.at(threads.active.first());
  bool same = true;
  threads.active.forEach([&](int thread) { same &= value.at(thread) == first; });
  return same ? std::optional(first) : std::nullopt;
}

}  // namespace bankscope::script
