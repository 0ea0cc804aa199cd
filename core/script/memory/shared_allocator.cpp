#include "script/memory/shared_allocator.h"

#include <algorithm>
#include <climits>

#include <fmt/format.h>

#include "model/copy.h"
#include "model/pausing.h"
#include "model/phases.h"
#include "model/rounding.h"
#include "script/memory/access.h"

namespace bankscope::script {
namespace {

/// A static array that is declared after a dynamic allocation of unknown size is placed from this address on.
/// `moveLateArrays` moves it down once that size is known.
constexpr std::int64_t lateBase = addressLimit / 2;

std::uint32_t clamped(std::uint64_t size) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(size, 0xFFFFFFFF));
}

/// Returns the innermost element type of an array, and adds the array's dimensions to `extents`.
const Type* elementOf(const Type* type, std::vector<std::uint32_t>& extents) {
  for (; type->kind == TypeKind::Array; type = type->target) extents.push_back(clamped(type->extent));
  return type;
}

/// Structs that each hold several of the last have exponentially many members, so only a few levels are listed.
std::vector<Field> fieldsOf(const Type& type, int levels = 3) {
  std::vector<Field> fields;
  if (type.record == nullptr || type.unknown != 0 || levels == 0) return fields;
  for (const Member& member : type.members) {
    if (member.name.empty()) continue;
    Field& field = fields.emplace_back(
        Field{.name = std::string(member.name), .offset = clamped(member.offset), .bytes = clamped(member.type->size)});
    field.elementBytes = clamped(elementOf(member.type, field.extents)->size);
    field.fields = fieldsOf(*member.type, levels - 1);
  }
  return fields;
}

SharedArray describe(std::string_view name, const Type* type) {
  SharedArray array{.name = std::string(name), .bytes = clamped(type->size)};
  const Type* element = elementOf(type, array.extents);
  array.elementType = element->name;
  array.elementBytes = std::max(clamped(element->size), 1U);
  array.alignment = element->alignment;
  array.fields = fieldsOf(*element);
  return array;
}

}  // namespace

void SharedAllocator::start(const Arch& arch, std::optional<std::uint64_t> dynamicBytes) {
  arch_ = arch;
  dynamicBytes_ = dynamicBytes;
  objects_.clear();
  pool_.reset();
  compiled_.reset();
  next_ = 0;
  overCapacity_ = false;
}

Value SharedAllocator::add(SharedObject object) {
  if (objects_.size() >= limits::sharedArrays)
    throw Fatal(DiagnosticCode::Limit, fmt::format("the script has more than {} shared arrays", limits::sharedArrays));
  object.array.declaration = Location::of(inFiles(reporter_.stream().rangeOf(object.name)));
  object.touchedEnd = object.array.base;
  const ObjectId id = ObjectId::of(Space::Shared, objects_.size());
  const SharedObject& added = objects_.emplace_back(std::move(object));
  return {.type = added.type,
          .bits = id.origin() + added.array.base,
          .form = Symbolic::constant(added.array.base),
          .target = id,
          .role = Role::Place};
}

Value SharedAllocator::declare(const Variable& variable, const Type* type, std::uint32_t alignment) {
  SharedObject object{.array = describe(variable.name, type), .type = type, .name = TokenSpan::of(variable.nameToken)};
  if (reporter_.libraryCall != nullptr) object.name = reporter_.libraryCall->span;
  const bool dynamic = variable.external || (type->kind == TypeKind::Array && type->extent == 0 && type->unknown == 0 &&
                                             variable.type->right == nullptr);
  object.array.dynamic = dynamic;
  object.array.alignment = std::max({object.array.alignment, alignment, dynamic ? std::uint32_t{widestAccess} : 1U});
  object.begin =
      static_cast<std::int64_t>(roundedUp(next_, std::max<std::uint64_t>(object.array.alignment, widestAccess)));
  if (dynamic && pool_) {
    object.begin = objects_[*pool_].begin;
    object.end = objects_[*pool_].end;
  } else if (dynamic) {
    pool_ = objects_.size();
    next_ = object.end = dynamicBytes_ ? object.begin + std::min<std::int64_t>(*dynamicBytes_, lateBase)
                                       : std::max(lateBase, object.begin);
  } else {
    object.end = object.begin + static_cast<std::int64_t>(type->size);
    if (type->unknown != 0) reporter_.dependsOnUnknown(type->unknown, object.name, UnknownPart::Size);
    object.unusable = type->unknown != 0 || object.end > addressLimit;
    if (object.unusable) object.array.bytes = object.begin = object.end = 0;
    next_ = std::max(next_, object.end);
  }
  object.array.base = static_cast<Address>(object.begin);
  return add(std::move(object));
}

Value SharedAllocator::declareImplicit(std::string_view name, const Type* element, TokenSpan span) {
  SharedObject object{.array = describe(name, element), .type = element, .end = addressLimit, .name = span};
  object.array.implicit = true;
  return add(std::move(object));
}

Value SharedAllocator::carve(Value address, const Variable& variable) {
  const SharedObject* from = address.isUniform() && !address.mixed ? find(address.target) : nullptr;
  if (from == nullptr || !from->array.dynamic || objects_.size() > limits::sharedArrays / 2) return address;
  const Type* type = address.isPlace() ? address.type : address.type->target;
  const auto base = static_cast<std::int64_t>(address.bits - address.target.origin());
  const bool alias = std::cmp_equal(base, from->array.base) && from->type == type;
  if (alias || base < from->begin || base >= from->end || type->kind == TypeKind::Void) return address;

  SharedObject object{.array = describe(variable.name, type),
                      .type = type,
                      .begin = from->begin,
                      .end = from->end,
                      .name = TokenSpan::of(variable.nameToken)};
  if (!address.isPlace()) object.array.extents.insert(object.array.extents.begin(), 0);
  object.array.base = static_cast<Address>(base);
  object.array.dynamic = true;
  object.array.alignment = from->array.alignment;
  const Value place = add(std::move(object));
  address.bits = place.bits;
  address.target = place.target;
  return address;
}

std::optional<ObjectId> SharedAllocator::holderOf(std::int64_t address) const {
  const auto found = std::ranges::find_if(
      objects_, [&](const SharedObject& each) { return address >= each.begin && address < each.end; });
  return found == objects_.end() ? std::nullopt : std::optional(ObjectId::of(Space::Shared, found - objects_.begin()));
}

void SharedAllocator::reportOverCapacity(TokenSpan at, std::string message) {
  if (!std::exchange(overCapacity_, true)) reporter_.report(DiagnosticCode::Capacity, at, std::move(message));
}

void SharedAllocator::checkCapacity(std::uint64_t bytes, TokenSpan at) {
  if (std::cmp_less_equal(bytes, arch_.capacity.blockBytes)) return;
  reportOverCapacity(at, fmt::format("the block needs {} bytes of shared memory, and on {} it can have {}", bytes,
                                     smName(arch_.capability), arch_.capacity.blockBytes));
}

std::vector<StaticVariable> SharedAllocator::variablesWhere(const std::function<bool(ArrayId)>& test) const {
  std::vector<StaticVariable> variables;
  for (ArrayId id = 0; id < objects_.size(); ++id) {
    const SharedObject& object = objects_[id];
    if (!object.array.dynamic && !object.array.implicit && test(id))
      variables.push_back({object.name.begin, object.type->size, object.array.alignment});
  }
  return variables;
}

std::vector<StaticVariable> SharedAllocator::usedVariables(const Recorder& recorder) const {
  const bool mayHaveMissed = reporter_.hasSkippedCode() || recorder.usesArray(std::nullopt);
  // A kernel that reads nothing is a sketch of some stores, which are meant to count.
  const bool isSketch = std::ranges::none_of(objects_, &SharedObject::mayBeRead);
  return variablesWhere(
      [&](ArrayId id) { return mayHaveMissed || objects_[id].mayBeRead || (isSketch && recorder.usesArray(id)); });
}

/// Lays the variables out one after the other, and reports the first that does not fit.
std::uint64_t SharedAllocator::checkedStaticBytes() {
  const std::vector<StaticVariable> variables = compiled_ ? *compiled_ : variablesWhere([](ArrayId) { return true; });
  const std::uint64_t most = std::min(arch_.capacity.blockBytes, arch_.specific ? INT_MAX : staticSharedLimit);
  std::uint64_t bytes = 0;
  std::optional<TokenSpan> firstOver;
  for (const StaticVariable& variable : variables) {
    bytes = std::min(roundedUp(bytes, variable.alignment) + variable.bytes, largestSize);
    if (bytes > most && !firstOver) firstOver = TokenSpan::of(variable.nameToken);
  }
  if (!firstOver) return bytes;
  checkCapacity(bytes, *firstOver);
  reportOverCapacity(
      *firstOver, fmt::format("the block needs {} bytes of static shared memory; past {} it must be extern __shared__, "
                              "and opted into with cudaFuncSetAttribute",
                              bytes, staticSharedLimit));
  return bytes;
}

void SharedAllocator::settleDynamicBytes() {
  if (dynamicBytes_ || !pool_) return;
  const SharedObject& pool = objects_[*pool_];
  std::int64_t end = pool.begin;
  for (const SharedObject& object : objects_) {
    if (object.array.dynamic && std::cmp_greater(object.touchedEnd, object.array.base))
      end = std::max(end, object.touchedEnd);
  }
  dynamicBytes_ = end - pool.begin;
  reporter_.report(DiagnosticCode::Assumed, pool.name,
                   fmt::format("the size of '{}' is not given, so it is taken as the {} bytes that are touched; give "
                               "it with dynamic_smem(...)",
                               pool.array.name, *dynamicBytes_));
  reporter_.askFor({MissingOutline::Kind::DynamicBytes, pool.array.name, reporter_.stream().rangeOf(pool.name),
                    std::to_string(*dynamicBytes_)});
}

/// Gives each dynamic array a size. It reaches to the start of the next one that is used, or further if it is accessed
/// further.
void SharedAllocator::sizeDynamicArrays(const Recorder& recorder) {
  std::vector<Address> bases;
  for (ArrayId id = 0; id < objects_.size(); ++id) {
    if (objects_[id].array.dynamic && recorder.usesArray(id)) bases.push_back(objects_[id].array.base);
  }
  std::ranges::sort(bases);
  for (SharedObject& object : objects_) {
    SharedArray& array = object.array;
    if (!array.dynamic && !array.implicit) continue;
    std::int64_t end =
        array.dynamic ? object.begin + std::min<std::int64_t>(*dynamicBytes_, lateBase) : array.elementBytes;
    if (const auto next = std::ranges::upper_bound(bases, array.base); next != bases.end())
      end = std::min<std::int64_t>(end, *next);
    array.bytes = clamped(std::max(end, object.touchedEnd) - array.base);
    if (array.implicit) array.extents = {0};
    if (array.extents.empty() || array.extents.front() != 0) continue;
    std::uint64_t row = array.elementBytes;
    for (const std::uint32_t extent : std::span(array.extents).subspan(1)) row = clamped(row * std::max(extent, 1U));
    array.extents.front() = clamped((array.bytes + row - 1) / row);
  }
}

void SharedAllocator::moveLateArrays(TraceHeader& trace, Recording& recording) const {
  const auto isLate = [](const SharedArray& array) { return !array.dynamic && array.base >= lateBase; };
  if (!pool_ || objects_[*pool_].end != lateBase || std::ranges::none_of(trace.arrays, isLate)) return;
  std::uint32_t alignment = widestAccess;
  for (const SharedArray& array : trace.arrays) alignment = std::max(alignment, array.alignment);
  const auto shift = static_cast<Address>(lateBase - roundedUp(objects_[*pool_].begin + *dynamicBytes_, alignment));
  const std::span<const TracedRequest> requests = recording.builder.settledRequests();
  for (RequestId id = 0; id < requests.size(); ++id) {
    mayPauseInTightLoop();
    const std::optional<ArrayId> array = recording.builder.sites()[requests[id].site].array;
    std::int32_t& offset = recording.facts.requests[id].offset;
    if (array && isLate(trace.arrays[*array])) offset = static_cast<std::int32_t>(offset - shift);
  }
  recording.builder.lowerAddresses(lateBase, shift);
  for (SharedArray& array : trace.arrays) array.base -= isLate(array) ? shift : 0;
}

/// Banks do not care where an array starts, but a wide copy does. The compiler chooses the order of the arrays, so an
/// array surely starts a row only if it is aligned so, or if all that can come before it fills whole rows.
void SharedAllocator::doubtUnplacedCopies(TraceHeader& trace, std::span<Site> sites) {
  for (Site& site : sites) {
    if (!isWideCopy(site.op, site.bytes) || site.estimate || !site.array) continue;
    const SharedArray& array = trace.arrays[*site.array];
    const auto shiftsIt = [&](const SharedArray& other) {
      return &other != &array && !other.dynamic && other.bytes % lineBytes != 0;
    };
    const bool isAligned = std::ranges::any_of(trace.arrays, [&](const SharedArray& each) {
      return (&each == &array || (each.dynamic && array.dynamic)) && each.alignment >= lineBytes;
    });
    if (isAligned || std::ranges::none_of(trace.arrays, shiftsIt)) continue;
    site.estimate = true;
    trace.diagnostics.push_back(
        {Severity::Note, DiagnosticCode::Assumed,
         fmt::format("the cost of this copy is an estimate, since it depends on where the compiler puts '{}'; declare "
                     "that __align__(128), or use --compile",
                     array.name),
         site.location});
  }
}

Recording SharedAllocator::finish(TraceHeader& trace, Recorder& recorder) {
  settleDynamicBytes();
  sizeDynamicArrays(recorder);
  std::vector<bool> kept;
  bool anyDynamic = false;
  for (ArrayId id = 0; id < objects_.size(); ++id) {
    kept.push_back(!objects_[id].array.dynamic || recorder.usesArray(id));
    anyDynamic |= kept.back() && objects_[id].array.dynamic;
  }
  if (pool_ && !anyDynamic) kept[*pool_] = true;

  trace.launch.staticBytes = checkedStaticBytes();
  std::vector<ArrayId> ids;
  for (ArrayId id = 0; id < objects_.size(); ++id) {
    ids.push_back(static_cast<ArrayId>(trace.arrays.size()));
    if (kept[id]) trace.arrays.push_back(objects_[id].array);
    if (objects_[id].array.implicit) trace.launch.staticBytes = objects_[id].array.bytes;
  }
  for (const SharedObject& object : objects_) {
    if (object.array.dynamic) trace.launch.staticBytes = roundedUp(trace.launch.staticBytes, object.array.alignment);
  }
  trace.launch.dynamicBytes = dynamicBytes_.value_or(0);
  checkCapacity(trace.launch.sharedBytes(), objects_.empty() ? TokenSpan{} : objects_[pool_.value_or(0)].name);
  Recording recording = recorder.finish(trace, ids);
  moveLateArrays(trace, recording);
  doubtUnplacedCopies(trace, recording.builder.sites());
  return recording;
}

}  // namespace bankscope::script
