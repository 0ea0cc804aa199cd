#include "script/memory/issuer.h"

#include <fmt/format.h>

#include "model/phases.h"
#include "script/values/per_thread.h"

namespace bankscope::script {
namespace {

RequestFacts factsOf(const Value& place, const Access& access) {
  const Symbolic& form = place.form;
  return {.base = form.isConstant() ? 0 : static_cast<std::uint32_t>(form.base ^ form.base >> 32) | 1,
          .offset = static_cast<std::int32_t>(form.offset + access.offset),
          .usedBytes = access.usedBytes,
          .alignment = static_cast<std::uint8_t>(1 << std::min<int>(form.zeros, 4)),
          .combining = access.combining};
}

}  // namespace

void Issuer::issueUnknown(ObjectId target, Op op, const Expr& at) {
  if (reporter_.muted || threads_.active.none()) return;
  const std::optional<ArrayId> array =
      allocator_.find(target) != nullptr ? std::optional(target.index()) : std::nullopt;
  recorder_.recordUnknown(recorder_.siteFor(at, array, op, matricesOf(op) > 0 ? 16 : 4), threads_.active.warpCount());
}

void Issuer::issueSuspect(const Value& place, Op op, const Expr& at) {
  if (threads_.active.none()) return;
  issueUnknown({}, op, at);
  const TokenStream& stream = reporter_.stream();
  const TokenSpan span = reporter_.visible(at).span;
  if (!reporter_.isNew(DiagnosticCode::UnknownValue, span)) return;
  reporter_.unsupported(span, fmt::format("'{}' may be in shared memory, since its pointer comes from '{}'",
                                          stream.textOf(span), stream.textOf(reporter_.reasons[place.unknown].span)));
}

void Issuer::issue(const Value& place, const Access& access, const Expr& at) {
  if (!mayBeShared(place) || reporter_.muted) return;
  if (!place.target.isShared()) {
    issueSuspect(place, access.op, at);
  } else if (place.mixed && !place.isWhollyUnknown()) {
    issueMixed(place, access, at);
  } else {
    issueTo(place.target, threads_.active, place, access, at);
  }
}

void Issuer::issueWhole(const Value& place, Access access, const Expr& at) {
  if (!mayBeShared(place)) return;
  const Type& type = *place.type;
  access.bytes = type.unknown != 0 ? 4 : static_cast<int>(std::min<std::uint64_t>(type.alignment, widestAccess));
  do {
    threads_.spend(1);
    issue(place, access, at);
    access.offset += access.bytes;
  } while (access.offset < type.size);
}

/// Issues an access whose threads point into different objects. Those that point outside shared memory take no part.
/// Each warp's request is counted under the array of its first lane.
void Issuer::issueMixed(const Value& place, const Access& access, const Expr& at) {
  const auto objectOf = [&](int thread) { return place.isKnownAt(thread) ? place.objectAt(thread) : place.target; };
  ThreadMask left;
  threads_.active.forEach([&](int thread) {
    if (allocator_.find(objectOf(thread)) != nullptr) left.add(thread);
  });
  const auto arrayOfWarp = [&](int thread) {
    const int warp = thread / warpLanes;
    return objectOf(warp * warpLanes + lowestLane(left[warp]));
  };
  while (left.any()) {
    threads_.spendEachWarp(16);
    const ThreadMask together = left.likeFirst(arrayOfWarp);
    issueTo(arrayOfWarp(left.first()), together, place, access, at);
    left -= together;
  }
}

/// Reports a request that reaches two separate variables. Its cost depends on the distance between them, which the
/// compiler chooses. That is not so for two parts of the dynamic allocation.
void Issuer::noteSecondArray(const Value& place, const ThreadMask& threads, SiteId site, TokenSpan span) {
  const auto objectOf = [&](int thread) { return allocator_.find(place.objectAt(thread)); };
  const ThreadMask known = threads - place.unknownAmong(threads);
  if (known.none()) return;
  const ThreadMask elsewhere = known - known.likeFirst([&](int thread) { return objectOf(thread)->begin; });
  if (elsewhere.none()) return;
  recorder_.site(site).assumed = true;
  if (!reporter_.isNew(DiagnosticCode::Assumed, span)) return;
  reporter_.report(
      DiagnosticCode::Assumed, span,
      fmt::format("'{}' reaches both '{}' and '{}' in one request, so its cost depends on where the compiler "
                  "puts them; they are taken to lie in the order of their declarations",
                  recorder_.site(site).text, objectOf(known.first())->array.name,
                  objectOf(elsewhere.first())->array.name));
}

void Issuer::issueTo(ObjectId array, const ThreadMask& threads, const Value& place, const Access& access,
                     const Expr& at) {
  SharedObject* object = allocator_.find(array);
  if (threads.none() || object == nullptr) return;
  object->mayBeRead |= access.op != Op::Store || place.isVolatile;

  const TokenSpan span = reporter_.visible(at).span;
  const SiteId site = recorder_.siteFor(at, array.index(), access.op, access.bytes);
  recorder_.site(site).estimate |= access.estimate || (isWideCopy(access.op, access.bytes) && access.origin == nullptr);
  const auto lacking =
      isLoadOrStore(access.op) ? std::nullopt : whyUnavailable(access.op, access.bytes, allocator_.arch());
  if (lacking) reporter_.unsupported(span, *lacking);
  const ReasonId sizeUnknown = place.type->unknown;
  if (object->unusable || lacking || sizeUnknown != 0) {
    if (!object->unusable && !lacking) reporter_.dependsOnUnknown(sizeUnknown, span, UnknownPart::Width);
    recorder_.recordUnknown(site, threads.warpCount());
    return;
  }
  if (place.mixed) noteSecondArray(place, threads, site, span);
  issueByWarp(place, access, threads, site, span);
}

void Issuer::issueByWarp(const Value& place, const Access& access, const ThreadMask& threads, SiteId site,
                         TokenSpan span) {
  const ThreadMask unknown = place.unknownAmong(threads);
  const RequestFacts facts = factsOf(place, access);
  FaultingThreads faulting;
  threads_.spend(8 * threads.warpCount());
  for (const int warp : threads.warps()) {
    const LaneMask lanes = threads[warp] & addressedLanes(access.op);
    if (lanes == 0) continue;
    if ((unknown[warp] & lanes) != 0) reporter_.dependsOnUnknown(place.unknown, span, UnknownPart::Address);
    auto pattern = (unknown[warp] & lanes) == 0 ? patternFor(place, access, warp, lanes, faulting) : std::nullopt;
    if (pattern) {
      if (access.origin != nullptr) addSource(*pattern, *access.origin, warp, site, span);
      const LaneMask repeats = access.repeats != nullptr ? (*access.repeats)[warp] : 0;
      recorder_.record(
          {.site = site, .repeats = repeats, .warp = static_cast<std::uint16_t>(warp), .isVolatile = place.isVolatile},
          *pattern, facts);
    } else {
      recorder_.recordUnknown(site, 1);
    }
  }
  if (place.fault != 0 || faulting.outside.any() || faulting.misaligned.any())
    faults_.report(place, access, faulting, recorder_.site(site), span);
}

void Issuer::addSource(Request& pattern, const CopyOrigin& origin, int warp, SiteId site, TokenSpan span) {
  threads_.spend(16);
  std::array<std::uint64_t, warpLanes> addresses{};
  LaneMask fetching = 0;
  ReasonId reason = 0;
  for (const int lane : LanesOf(pattern.active)) {
    const int thread = warp * warpLanes + lane;
    if (!origin.bytes.isKnownAt(thread)) reason = origin.bytes.unknown;
    if (origin.bytes.isKnownAt(thread) && origin.bytes.at(thread) == 0) continue;
    if (!origin.place.isKnownAt(thread) || !origin.place.objectAt(thread).isBuffer())
      reason = reasonOr(origin.place.unknown, untrackedReason);
    addresses[lane] = origin.place.at(thread);
    fetching |= laneBit(lane);
  }
  if (reason != 0) reporter_.estimated(span, reason);
  if (reason == 0) pattern.source = CopySource::of(fetching, addresses);
  recorder_.site(site).estimate |= isEstimate(pattern);
}

std::optional<Request> Issuer::patternFor(const Value& place, const Access& access, int warp, LaneMask lanes,
                                          FaultingThreads& faulting) {
  Request pattern{.op = access.op, .bytes = access.bytes, .active = lanes};
  SharedObject* object = place.mixed ? nullptr : allocator_.find(place.target);
  if (object != nullptr) {
    // This is the usual case, so it is written without branches.
    const WarpBits places(place);
    const std::uint64_t* bits = places.of(warp);
    const std::uint64_t shift = access.offset - place.target.origin();
    const bool grows = object->array.dynamic || object->array.implicit;
    const auto lowest = static_cast<Address>(object->begin);
    const auto highest = static_cast<Address>((grows ? object->touchedEnd : object->end) - access.bytes);
    std::uint64_t allBits = 0;
    // The top bit is set if any address is out of bounds.
    Address wrong = 0;
    const auto take = [&](int lane) {
      allBits |= bits[lane] + shift;
      const Address address = pattern.address[lane] = static_cast<Address>(bits[lane] + shift);
      wrong |= (address - lowest) | (highest - address);
    };
    if (lanes == allLanes) {
#pragma GCC unroll 8
      for (int lane = 0; lane < warpLanes; ++lane) take(lane);
    } else {
      for (const int lane : LanesOf(lanes)) take(lane);
    }
    if (wrong >> 31 == 0 && allBits < addressLimit && (allBits & (access.bytes - 1)) == 0) return pattern;
  }
  return checkLanes(place, access, warp, pattern, faulting) ? std::optional(pattern) : std::nullopt;
}

/// Fills in the addresses lane by lane, and notes the threads that fault. Returns false if a GPU could not issue the
/// request.
bool Issuer::checkLanes(const Value& place, const Access& access, int warp, Request& pattern,
                        FaultingThreads& faulting) {
  threads_.spend(4);
  SharedObject* object = allocator_.find(place.target);
  bool valid = true;
  for (const int lane : LanesOf(pattern.active)) {
    const int thread = warp * warpLanes + lane;
    if (place.mixed) object = allocator_.find(place.objectAt(thread));
    const std::int64_t address = access.addressIn(place, thread);
    const bool outside = address < object->begin || address > object->end - access.bytes;
    const bool misaligned = (address & (access.bytes - 1)) != 0;
    if (outside) faulting.outside.add(thread);
    if (misaligned) faulting.misaligned.add(thread);
    if (!outside) object->touchedEnd = std::max(object->touchedEnd, address + access.bytes);
    valid &= !misaligned && address >= 0 && address <= addressLimit - access.bytes;
    pattern.address[lane] = static_cast<Address>(address);
  }
  return valid;
}

}  // namespace bankscope::script
