#include "sass/shared_memory.h"

namespace bankscope::sass {
namespace {

/// The bits of its word that an access covers.
std::uint32_t bitsCovered(Address address, int bytes) {
  return bytes >= 4 ? ~0U : ((1U << 8 * bytes) - 1) << 8 * (address % 4);
}

/// Whether a lower lane has the same address.
bool isFollower(const Request& request, int lane) {
  bool follows = false;
  for (const int lower : LanesOf(request.active & (laneBit(lane) - 1)))
    follows |= request.address[lower] == request.address[lane];
  return follows;
}

}  // namespace

inline SharedMemory::Cell& SharedMemory::cellAt(Address address) {
  if (address / 4 >= cells_.size()) cells_.resize(address / 4 + 1);
  Cell& cell = cells_[address / 4];
  if (std::exchange(cell.generation, generation_) != generation_) {
    cell.knownBits = 0;
    cell.causes |= forgotten_;
  }
  return cell;
}

Words SharedMemory::load(const Request& request, int word, int warp) const {
  Words value = Words::unknown(distrust_ | forgotten_);
  for (const int lane : LanesOf(request.active)) {
    const Address address = request.address[lane] + 4 * word;
    if (address / 4 >= cells_.size()) continue;
    const Cell& cell = cells_[address / 4];
    value.causes |= cell.causes;
    if ((bitsCovered(address, request.bytes) & ~cell.knownBits) != 0 || cell.generation != generation_) continue;
    if (cell.interval == interval_ && cell.warp != warp) {
      value.causes |= cause::order;
    } else if (distrust_ == 0) {
      value.of[lane] = cell.value >> 8 * (address % 4);
      value.known |= laneBit(lane);
    }
  }
  return value;
}

LaneMask SharedMemory::store(const Request& request, int word, const Words& value, Accessor accessor) {
  if (request.bytes >= 4 && (value.known & request.active) == 0)
    return storeUnknown(request, word, value.causes, accessor);
  LaneMask repeats = 0;
  for (const int lane : LanesOf(request.active)) {
    const Address address = request.address[lane] + 4 * word;
    Cell& cell = cellAt(address);
    const std::uint32_t covered = bitsCovered(address, request.bytes);
    const std::uint32_t bits = value.of[lane] << 8 * (address % 4) & covered;
    const bool wasKnown = (covered & ~cell.knownBits) == 0;
    const bool isKnown = hasLane(value.known, lane);
    const bool isSame = wasKnown && isKnown && (cell.value & covered) == bits;
    const bool isRecent = cell.interval == interval_;
    const bool isSameInstruction = isRecent && cell.pc == accessor.pc;
    // Many correct kernels let every warp store one value from global memory. So an unknown value that the same
    // instruction stores again gets the benefit of the doubt.
    if (isSame || (isSameInstruction && !wasKnown && !isKnown)) repeats |= laneBit(lane);

    // Where lanes of one store write different values to one place, any of them may win.
    const bool isContested = isSameInstruction && isKnown && !isSame && isFollower(request, lane);
    if (isSame && isRecent) cell.warp = static_cast<std::int8_t>(accessor.warp);
    if (isSame) continue;
    cell.value = (cell.value & ~covered) | bits;
    cell.knownBits = isKnown && !isContested ? cell.knownBits | covered : cell.knownBits & ~covered;
    cell.causes = (covered == ~0U ? 0 : cell.causes) | value.causes | (isContested ? cause::order : 0);
    const bool isPartShared = covered != ~0U && isRecent && cell.warp != accessor.warp;
    cell.warp = isPartShared ? severalWarps : static_cast<std::int8_t>(accessor.warp);
    cell.interval = interval_;
    cell.pc = accessor.pc;
    cell.combine = nullptr;
  }
  return repeats;
}

LaneMask SharedMemory::storeUnknown(const Request& request, int word, Causes why, Accessor accessor) {
  LaneMask repeats = 0;
  const Cell unknown{.causes = why,
                     .interval = interval_,
                     .pc = accessor.pc,
                     .generation = generation_,
                     .warp = static_cast<std::int8_t>(accessor.warp)};
  for (const int lane : LanesOf(request.active)) {
    Cell& cell = cellAt(request.address[lane] + 4 * word);
    if (cell.interval == unknown.interval && cell.pc == unknown.pc && cell.knownBits != ~0U) repeats |= laneBit(lane);
    cell = unknown;
  }
  return repeats;
}

void SharedMemory::accumulate(const Request& request, const Words& value,
                              std::uint32_t (*combine)(std::uint32_t, std::uint32_t)) {
  for (const int lane : LanesOf(request.active)) {
    Cell& cell = cellAt(request.address[lane]);
    const bool commutes = cell.interval != interval_ || cell.combine == nullptr || cell.combine == combine;
    if (!hasLane(value.known, lane) || !commutes || cell.knownBits != ~0U) cell.knownBits = 0;
    cell.value = combine(cell.value, value.of[lane]);
    cell.causes |= value.causes | (commutes ? 0 : cause::order);
    cell.interval = interval_;
    cell.warp = severalWarps;
    cell.combine = combine;
  }
}

void SharedMemory::forget(Causes why) {
  ++generation_;
  forgotten_ |= why;
}

}  // namespace bankscope::sass
