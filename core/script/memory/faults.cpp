#include "script/memory/faults.h"

#include <fmt/format.h>

#include "script/values/data_range.h"

namespace bankscope::script {
namespace {

std::int64_t floorDivided(std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

}  // namespace

std::string wrapHint(std::int64_t index) {
  const std::int64_t below = (std::int64_t{1} << 32) - index;
  if (below <= 0 || below > addressLimit) return "";
  return fmt::format("; that is -{} wrapped around, since threadIdx and all that is computed from it are unsigned",
                     below);
}

std::uint32_t Faults::checkSubscript(const Value& array, const Value& index, const Expr& at) {
  const std::uint64_t extent = array.type->extent;
  if (extent == 0 || index.isWhollyUnknown() || (!index.varying && index.bits < extent)) return 0;
  ThreadMask outside = threads_.active;
  if (index.varying) {
    threads_.spendEachWarp(1);
    for (const int warp : threads_.active.warps()) {
      const std::uint64_t* bits = &index.varying->bits[warp * warpLanes];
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

void Faults::checkUnknownIndex(const Value& first, std::uint64_t extent, const Value& index, const Expr& at) {
  const SharedObject* object = allocator_.find(first.target);
  const auto size = static_cast<std::int64_t>(first.type->size);
  if (object == nullptr || first.mixed || size == 0 || reporter_.reasons[index.unknown].cause != Cause::GlobalMemory)
    return;
  auto room = static_cast<std::int64_t>(extent);
  if (extent == 0) {
    const bool hasEnd = object->end - object->begin < addressLimit / 4;
    if (!hasEnd || threads_.active.none() || !first.isKnownIn(threads_.active)) return;
    threads_.spendEachWarp(4);
    room = addressLimit;
    threads_.active.forEach([&](int thread) { room = std::min(room, (object->end - first.addressAt(thread)) / size); });
  }
  const std::optional<std::int64_t> highest = highestOf(index);
  const bool alwaysFits = highest && *highest < room;
  reporter_.reasons.noteFit(
      index.unknown, alwaysFits ? std::numeric_limits<std::int32_t>::max() : std::max<std::int64_t>(room - 1, 0));
  const TokenSpan span = reporter_.visible(at).span;
  // A thread that is here on an assumption may have passed a test of the index.
  if (!highest || alwaysFits || (threads_.active & threads_.assumed).any() || threads_.active.none() ||
      !reporter_.isNew(DiagnosticCode::MayOverrun, span))
    return;
  const TokenStream& stream = reporter_.stream();
  reporter_.report(
      DiagnosticCode::MayOverrun, span,
      fmt::format("'{}' is out of bounds for some data: the index can be as high as {}, and '{}' has {} {}",
                  stream.textOf(span), *highest, stream.textOf(at.left->span), room,
                  first.type->kind == TypeKind::Array ? "rows" : "elements"));
}

std::string Faults::describe(const BadSubscript& fault, const ThreadMask& threads, const SharedObject& object) const {
  const bool isWhole = fault.array == object.type;
  const std::string name = isWhole ? object.array.name : reporter_.stream().textOf(fault.subscript->left->span);
  const std::string_view parts = fault.array->target->kind == TypeKind::Array ? "rows" : "elements";
  return fmt::format("in {} the index is {}, and '{}' has {} {}{}", threads_.nameOf(threads), fault.index, name,
                     fault.array->extent, parts, wrapHint(fault.index));
}

std::string Faults::describeOutside(const Value& place, const Access& access, const ThreadMask& threads) {
  const SharedObject& object = *allocator_.find(place.objectAt(threads.first()));
  const SharedArray& array = object.array;
  const std::int64_t byte = access.addressIn(place, threads.first()) - array.base;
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

void Faults::report(const Value& place, const Access& access, FaultingThreads faulting, Site& site, TokenSpan span) {
  faulting.outside -= threads_.assumed;
  faulting.misaligned -= threads_.assumed;
  const BadSubscript* fault = place.fault != 0 ? &faults_[place.fault - 1] : nullptr;
  if (fault != nullptr && !threads_.active.has(fault->threads.first())) fault = nullptr;
  const bool outside = fault != nullptr || faulting.outside.any();
  site.faulty |= outside || faulting.misaligned.any();
  if (outside && reporter_.isNew(DiagnosticCode::OutOfBounds, span)) {
    const std::string how = fault != nullptr
                                ? describe(*fault, fault->threads & threads_.active, *allocator_.find(place.target))
                                : describeOutside(place, access, faulting.outside);
    reporter_.report(DiagnosticCode::OutOfBounds, span, fmt::format("'{}' is out of bounds: {}", site.text, how));
  }
  if (faulting.misaligned.any() && reporter_.isNew(DiagnosticCode::Misaligned, span)) {
    const int thread = faulting.misaligned.first();
    const SharedArray& array = allocator_.find(place.objectAt(thread))->array;
    const std::int64_t address = access.addressIn(place, thread);
    const std::string element = std::cmp_greater_equal(address, array.base) && address < addressLimit
                                    ? fmt::format(" ({})", elementNameAt(array, address))
                                    : "";
    reporter_.report(
        DiagnosticCode::Misaligned, span,
        fmt::format("'{}' is misaligned: in {} it moves {} bytes at byte {}{}, which is not a multiple of {}",
                    site.text, threads_.nameOf(faulting.misaligned), access.bytes,
                    address - allocator_.find(place.objectAt(thread))->begin, element, access.bytes));
  }
}

}  // namespace bankscope::script
