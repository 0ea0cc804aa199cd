#include "sass/buffers.h"

#include <algorithm>

#include "sass/parameters.h"
#include "sass/scanning.h"
#include "trace/kernel_name.h"

namespace bankscope::sass {
namespace {

bool bypassesCache(const Kernel& kernel) {
  return std::ranges::any_of(kernel.code, [](const ListedInstruction& each) { return contains(each.text, ".BYPASS"); });
}

/// A pointer that `arg` gives a value, such as null, leads into no buffer.
bool hasValue(const KernelCall& call, std::uint32_t place, std::uint32_t offset) {
  return place < call.arguments.size() && offset < call.arguments[place].bytes.size() &&
         call.arguments[place].bytes[offset];
}

/// The source may tell a variable's type. Without it, any variable may have an initializer.
Buffer variableNamed(const KernelCall& call, const std::string& symbol) {
  const std::string name(KernelName::of(symbol).plain());
  const bool isUnique = std::ranges::count(call.variables, name, &Buffer::name) == 1;
  return isUnique ? *std::ranges::find(call.variables, name, &Buffer::name)
                  : Buffer{.name = name, .isInitialized = true};
}

}  // namespace

Buffers::Buffers(const Listing& listing, const Kernel& kernel, const KernelCall& call, Reasons& reasons)
    : reasons_(reasons),
      memory_(call.data, call.hidesData),
      hasAddresses_(memory_.isTracked() || call.findsFootprints || bypassesCache(kernel)) {
  if (call.findsFootprints) memory_.trackWithoutData();
  for (const PointerParameter& pointer : pointersOf(listing, kernel, call)) {
    if (hasValue(call, pointer.place, pointer.offset)) continue;
    parameters_.emplace_back(pointer, memory_.bufferCount());
    add(pointer.buffer);
  }
  for (const auto* variables : {&listing.deviceVariables, &listing.constantVariables}) {
    for (const ConstantVariable& variable : *variables) {
      // A kernel of a large library may have many of both, and uses few.
      constexpr std::size_t mostBuffers = 4096;
      if (memory_.bufferCount() >= mostBuffers) break;
      variables_[variable.symbol] = static_cast<BufferId>(memory_.bufferCount());
      Buffer buffer = variableNamed(call, variable.symbol);
      buffer.isConst |= variables == &listing.constantVariables;
      add(buffer);
    }
  }
}

void Buffers::add(const Buffer& buffer) {
  const tl::expected<BufferId, Diagnostic> id = memory_.add(buffer);
  if (id) return;
  if (!fault_) fault_ = id.error();
  // No setting names this one, and it keeps the numbers of the others in step.
  std::ignore = memory_.add({.isInitialized = true});
}

std::optional<BufferId> Buffers::ofVariable(const std::string& symbol) const {
  const auto found = variables_.find(symbol);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

Causes Buffers::marksOf(BufferId id) const {
  const bool isPremise = memory_.buffer(id).place && !memory_.hasData(id);
  return cause::markOfBuffer(id) | (isPremise ? cause::buffer : 0);
}

std::optional<GlobalMemory::Access> Buffers::accessAt(std::uint64_t address, int bytes, int thread) const {
  // This rounds to the nearest buffer, since an offset may be negative.
  const std::uint64_t id = ((address + (std::uint64_t{1} << (addressBits - 1))) >> addressBits) - 1;
  if (id >= memory_.bufferCount()) return std::nullopt;
  const auto buffer = static_cast<BufferId>(id);
  return GlobalMemory::Access{buffer, static_cast<std::int64_t>(address - addressOf(buffer)),
                              static_cast<std::uint32_t>(bytes), thread};
}

Causes Buffers::whyUnknown(Causes pointer) {
  for (BufferId id = 0; (pointer & cause::buffers) != 0 && id < memory_.bufferCount(); ++id) {
    if ((pointer & cause::markOfBuffer(id)) == 0) continue;
    if (!memory_.hasData(id) || memory_.hidesData()) return cause::data | reasons_.ofContents(id, memory_.buffer(id));
    if ((pointer & ~cause::marks) != 0) return pointer & ~cause::marks;
  }
  return cause::data;
}

void Buffers::noteAddresses(const Pairs& address, int bytes, LaneMask lanes, int warp) {
  if (!isTracked() || memory_.hidesData()) return;
  for (const int lane : LanesOf(lanes & address.known)) {
    if (const auto access = accessAt(address.of[lane], bytes, warp * warpLanes + lane)) memory_.noteAddress(*access);
  }
  if (address.knows(lanes)) return;
  unknownAddressCauses_ |= address.causes & ~cause::marks;
  for (BufferId id = 0; id < memory_.bufferCount(); ++id) {
    if ((address.causes & cause::markOfBuffer(id)) != 0) memory_.noteUnknownAddress(id);
  }
}

std::vector<UsedBuffer> Buffers::used() const {
  std::vector<UsedBuffer> all(memory_.bufferCount());
  for (BufferId id = 0; id < all.size(); ++id)
    all[id] = {.buffer = memory_.buffer(id), .isUpdatedAtomically = (updated_ & cause::markOfBuffer(id)) != 0};
  for (const auto& [symbol, id] : variables_) all[id].symbol = symbol;
  for (const auto& [pointer, id] : parameters_) all[id].buffer.place = pointer.place;
  return all;
}

Words Buffers::load(const Pairs& address, int bytes, LaneMask lanes, LaneMask certain, int warp) {
  noteAddresses(address, bytes, lanes, warp);
  using enum GlobalMemory::Doubt;
  Words value = Words::unknown(address.knows(lanes) ? 0 : whyUnknown(address.causes));
  for (const int lane : LanesOf(lanes & address.known)) {
    const auto access = accessAt(address.of[lane], bytes, warp * warpLanes + lane);
    const GlobalMemory::Loaded loaded = access ? memory_.load(*access) : GlobalMemory::Loaded{.doubt = NoData};
    value.of[lane] = static_cast<Word>(loaded.bits);
    if (loaded.doubt == None) {
      value.known |= laneBit(lane);
    } else if (loaded.doubt == NoData && access) {
      value.causes |= cause::data | reasons_.ofContents(access->buffer, memory_.buffer(access->buffer));
    } else {
      value.causes |= loaded.doubt == Order ? cause::order : cause::data;
      if (loaded.doubt == Overwritten) value.causes |= storedCauses_[access->buffer];
      if (loaded.doubt == Fault && hasLane(certain, lane) && !fault_) fault_ = memory_.fault();
    }
  }
  return value;
}

LaneMask Buffers::certainWrites(const Pairs& address, LaneMask lanes, LaneMask certain, int warp) {
  if ((lanes & ~(certain & address.known)) != 0) forget(address.causes, warp);
  return lanes & certain & address.known;
}

void Buffers::store(const Pairs& address, int bytes, const Words& value, LaneMask lanes, LaneMask certain, int warp) {
  noteAddresses(address, bytes, lanes, warp);
  for (const int lane : LanesOf(certainWrites(address, lanes, certain, warp))) {
    const auto access = accessAt(address.of[lane], bytes, warp * warpLanes + lane);
    if (!access) continue;
    const bool isKnown = hasLane(value.known, lane);
    memory_.store(*access, isKnown ? std::optional<std::uint64_t>(value.of[lane]) : std::nullopt);
    if (!isKnown) storedCauses_[access->buffer] |= value.causes & ~cause::marks;
  }
}

void Buffers::update(const Pairs& address, int bytes, const std::function<std::optional<AtomicUpdate>(int)>& updateOf,
                     LaneMask lanes, LaneMask certain, int warp) {
  noteAddresses(address, bytes, lanes, warp);
  if (lanes != 0) updated_ |= address.causes;
  for (const int lane : LanesOf(certainWrites(address, lanes, certain, warp))) {
    if (const auto access = accessAt(address.of[lane], bytes, warp * warpLanes + lane))
      memory_.update(*access, updateOf(lane));
  }
}

void Buffers::forget(Causes marks, int warp) {
  for (BufferId id = 0; isTracked() && id < memory_.bufferCount(); ++id) {
    if ((marks & cause::buffers) == 0 || (marks & cause::markOfBuffer(id)) != 0) memory_.forget(id, laneBit(warp));
  }
}

}  // namespace bankscope::sass
