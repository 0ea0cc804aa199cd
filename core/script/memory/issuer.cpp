#include "script/memory/issuer.h"

#include <fmt/format.h>

namespace bankscope::script {
namespace {

ObjectId objectAt(const Value& place, int thread) {
  return place.mixed ? ObjectId::in(place.at(thread)) : place.target;
}

std::int64_t addressAt(const Value& place, int thread, const Access& access) {
  return static_cast<std::int64_t>(place.at(thread) - objectAt(place, thread).origin() + access.offset);
}

CompilerFacts factsOf(const Value& place, const Access& access) {
  const Symbolic& form = place.form;
  return {.base = form.isConstant() ? 0 : static_cast<std::uint32_t>(form.base ^ form.base >> 32) | 1,
          .offset = static_cast<std::int32_t>(form.offset + access.offset),
          .usedBytes = access.usedBytes,
          .alignment = static_cast<std::uint8_t>(1 << std::min<int>(form.zeros, 4)),
          .isVolatile = place.isVolatile};
}

std::int64_t floorDivided(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

}  // namespace

std::string wrapHint(std::int64_t index) {
  const std::int64_t below = (std::int64_t{1} << 32) - index;
  if (below <= 0 || below > addressLimit) return "";
  return fmt::format("; that is -{} wrapped around, since threadIdx and all that is computed from it are unsigned",
                     below);
}

std::uint32_t Issuer::checkSubscript(const Value& array, const Value& index, const Expr& at) {
  const std::uint64_t extent = array.type->extent;
  if (extent == 0 || index.isWhollyUnknown() || (!index.column && index.bits < extent)) return 0;
  ThreadMask outside = threads_.active;
  if (index.column) {
    threads_.spendEachWarp(1);
    for (const int warp : threads_.active.warps()) {
      const std::uint64_t* bits = &index.column->bits[warp * warpLanes];
      // The top bit is set if any index is negative or too large.
      std::uint64_t any = 0;
      for (int lane = 0; lane < warpLanes; ++lane) any |= bits[lane] | (extent - 1 - bits[lane]);
      LaneMask lanes = 0;
      for (const int lane : LanesOf(any >> 63 != 0 ? outside[warp] : 0))
        lanes |= bits[lane] >= extent ? laneBit(lane) : 0;
      outside.set(warp, lanes);
    }
    outside -= index.unknownAmong(outside);
  }
  outside -= threads_.assumed;
  if (outside.none()) return 0;
  std::uint32_t& id = faultIds_[at.id];
  if (id == 0) {
    faults_.emplace_back();
    id = static_cast<std::uint32_t>(faults_.size());
  }
  faults_[id - 1] = {outside, index.signedAt(outside.first()), array.type, &at};
  return id;
}

void Issuer::issueUnknown(ObjectId target, Op op, const Expr& at) {
  if (reporter_.muted || threads_.active.none()) return;
  const std::optional<ArrayId> array = layout_.find(target) != nullptr ? std::optional(target.index()) : std::nullopt;
  recorder_.recordUnknown(recorder_.siteFor(at, array, op, matricesOf(op) > 0 ? 16 : 4), threads_.active.warpCount());
}

/// Drops the threads of a mixed place that lead elsewhere. Returns the array of the first that is left.
ObjectId Issuer::keepShared(const Value& place, ThreadMask& threads) {
  std::optional<ObjectId> first;
  threads_.spendEachWarp(8);
  std::exchange(threads, {}).forEach([&](int thread) {
    const bool known = place.isKnownAt(thread);
    if (known && layout_.find(objectAt(place, thread)) == nullptr) return;
    if (known && !first) first = objectAt(place, thread);
    threads.add(thread);
  });
  return first.value_or(place.target);
}

void Issuer::issue(const Value& place, const Access& access, const Expr& at) {
  if (!place.target.isShared() || reporter_.muted) return;
  ThreadMask threads = threads_.active;
  const ObjectId id = place.mixed && !place.isWhollyUnknown() ? keepShared(place, threads) : place.target;
  const SharedObject* object = layout_.find(id);
  if (threads.none() || object == nullptr) return;

  const TokenSpan span = reporter_.visible(at).span;
  const SiteId site = recorder_.siteFor(at, id.index(), access.op, access.bytes);
  recorder_.site(site).estimate |= access.estimate;
  const bool plain = access.op == Op::Load || access.op == Op::Store;
  const auto lacking = plain ? std::nullopt : whyUnavailable(access.op, access.bytes, layout_.arch());
  if (lacking) reporter_.unsupported(span, *lacking);
  const ReasonId sizeUnknown = place.type->unknown;
  if (object->unusable || lacking || sizeUnknown != 0) {
    if (!object->unusable && !lacking) reporter_.needs(sizeUnknown, span, "width");
    recorder_.recordUnknown(site, threads.warpCount());
    return;
  }
  issueByWarp(place, access, threads, site, span);
}

void Issuer::issueByWarp(const Value& place, const Access& access, const ThreadMask& threads, SiteId site,
                         TokenSpan span) {
  const ThreadMask unknown = place.unknownAmong(threads);
  const CompilerFacts facts = factsOf(place, access);
  Findings findings;
  threads_.spend(8 * threads.warpCount());
  for (const int warp : threads.warps()) {
    const LaneMask lanes = threads[warp] & addressedLanes(access.op);
    if (lanes == 0) continue;
    if ((unknown[warp] & lanes) != 0) reporter_.needs(place.unknown, span, "address");
    const auto pattern = (unknown[warp] & lanes) == 0 ? patternFor(place, access, warp, lanes, findings) : std::nullopt;
    if (pattern) recorder_.record(site, warp, *pattern, facts, access.repeats != nullptr ? (*access.repeats)[warp] : 0);
    if (!pattern) recorder_.recordUnknown(site, 1);
  }
  if (place.fault != 0 || findings.outside.any() || findings.misaligned.any())
    reportFindings(place, access, site, findings, span);
}

std::optional<Request> Issuer::patternFor(const Value& place, const Access& access, int warp, LaneMask lanes,
                                          Findings& findings) {
  Request pattern{.op = access.op, .bytes = access.bytes, .active = lanes};
  SharedObject* object = place.mixed ? nullptr : layout_.find(place.target);
  if (object != nullptr && place.column && lanes == allLanes) {
    // The usual case, without a branch: the top bit of `wrong` is set if an address lies outside.
    const std::uint64_t* bits = &place.column->bits[warp * warpLanes];
    const std::uint64_t shift = access.offset - place.target.origin();
    const auto lowest = static_cast<std::uint64_t>(object->begin);
    const bool grows = object->array.dynamic || object->array.implicit;
    const auto highest = static_cast<std::uint64_t>((grows ? object->touchedEnd : object->end) - access.bytes);
    std::uint64_t wrong = 0;
    Address lowBits = 0;
    for (int lane = 0; lane < warpLanes; ++lane) {
      const std::uint64_t address = bits[lane] + shift;
      wrong |= (address - lowest) | (highest - address);
      lowBits |= pattern.address[lane] = static_cast<Address>(address);
    }
    if (wrong >> 63 == 0 && lowBits % access.bytes == 0) return pattern;
  }
  return checkLanes(place, access, warp, pattern, findings) ? std::optional(pattern) : std::nullopt;
}

/// False if the GPU could not issue it.
bool Issuer::checkLanes(const Value& place, const Access& access, int warp, Request& pattern, Findings& findings) {
  threads_.spend(4);
  SharedObject* object = layout_.find(place.target);
  bool valid = true;
  for (const int lane : LanesOf(pattern.active)) {
    const int thread = warp * warpLanes + lane;
    if (place.mixed) object = layout_.find(objectAt(place, thread));
    const std::int64_t address = addressAt(place, thread, access);
    const bool outside = address < object->begin || address > object->end - access.bytes;
    const bool misaligned = (address & (access.bytes - 1)) != 0;
    if (outside) findings.outside.add(thread);
    if (misaligned) findings.misaligned.add(thread);
    if (!outside) object->touchedEnd = std::max(object->touchedEnd, address + access.bytes);
    valid &= !misaligned && address >= 0 && address <= addressLimit - access.bytes;
    pattern.address[lane] = static_cast<Address>(address);
  }
  return valid;
}

std::string Issuer::describe(const Fault& fault, const ThreadMask& threads, const SharedObject& object) const {
  const bool isWhole = fault.array == object.type;
  const std::string name = isWhole ? object.array.name : reporter_.stream().textOf(fault.subscript->left->span);
  const std::string_view parts = fault.array->target->kind == TypeKind::Array ? "rows" : "elements";
  return fmt::format("in {} the index is {}, and '{}' has {} {}{}", threads_.nameOf(threads), fault.index, name,
                     fault.array->extent, parts, wrapHint(fault.index));
}

std::string Issuer::describeOutside(const Value& place, const Access& access, const ThreadMask& threads) {
  const SharedObject& object = *layout_.find(objectAt(place, threads.first()));
  const SharedArray& array = object.array;
  const std::int64_t byte = addressAt(place, threads.first(), access) - array.base;
  const bool wholeElement = std::cmp_equal(array.elementBytes, access.bytes);
  const std::int64_t index = floorDivided(byte, wholeElement ? array.elementBytes : 1);
  const std::int64_t room = object.end - array.base;
  std::string size = fmt::format("which has {} {}", wholeElement ? room / array.elementBytes : room,
                                 wholeElement ? "elements" : "bytes");
  if (array.dynamic) size = byte < 0 ? "before the dynamic allocation" : "past the end of the dynamic allocation";
  if (array.dynamic && object.end - object.begin < addressLimit / 4)
    size += fmt::format(" of {} bytes", object.end - object.begin);
  const std::string what =
      wholeElement ? fmt::format("index {}", index) : fmt::format("bytes {} to {}", byte, byte + access.bytes - 1);
  return fmt::format("in {} it reaches {} of '{}', {}{}", threads_.nameOf(threads), what, array.name, size,
                     wrapHint(index));
}

void Issuer::reportFindings(const Value& place, const Access& access, SiteId site, Findings findings, TokenSpan span) {
  findings.outside -= threads_.assumed;
  findings.misaligned -= threads_.assumed;
  const Fault* fault = place.fault != 0 ? &faults_[place.fault - 1] : nullptr;
  if (fault != nullptr && !threads_.active.has(fault->threads.first())) fault = nullptr;
  const bool outside = fault != nullptr || findings.outside.any();
  Site& entry = recorder_.site(site);
  entry.faulty |= outside || findings.misaligned.any();
  if (outside && reporter_.isNew(DiagnosticCode::OutOfBounds, span)) {
    const std::string how = fault != nullptr
                                ? describe(*fault, fault->threads & threads_.active, *layout_.find(place.target))
                                : describeOutside(place, access, findings.outside);
    reporter_.report(DiagnosticCode::OutOfBounds, span,
                     fmt::format("'{}' is out of bounds: {}{}", entry.text, how, reporter_.blockCaveat));
  }
  if (findings.misaligned.any() && reporter_.isNew(DiagnosticCode::Misaligned, span)) {
    const int thread = findings.misaligned.first();
    const SharedArray& array = layout_.find(objectAt(place, thread))->array;
    const std::int64_t address = addressAt(place, thread, access);
    const std::string element = std::cmp_greater_equal(address, array.base) && address < addressLimit
                                    ? fmt::format(" ({})", elementNameAt(array, address))
                                    : "";
    reporter_.report(
        DiagnosticCode::Misaligned, span,
        fmt::format("'{}' is misaligned: in {} it moves {} bytes at byte {}{}, which is not a multiple of {}",
                    entry.text, threads_.nameOf(findings.misaligned), access.bytes,
                    address - layout_.find(objectAt(place, thread))->begin, element, access.bytes));
  }
}

}  // namespace bankscope::script
