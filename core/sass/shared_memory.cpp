#include "sass/shared_memory.h"

#include <algorithm>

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

std::uint32_t inEachByte(int warp) { return 0x01010101U * static_cast<std::uint32_t>(warp + 1); }

}  // namespace

inline bool SharedMemory::isRacing(const Cell& cell, std::uint32_t bits, int warp) const {
  if (cell.interval != interval_ || ((cell.writers ^ inEachByte(warp)) & bits) == 0) return false;
  return std::ranges::any_of(std::array{0xffU, 0xff00U, 0xff0000U, 0xff000000U}, [&](std::uint32_t byte) {
    return (cell.writers & bits & byte) != 0 && (cell.writers & byte) != (inEachByte(warp) & byte);
  });
}

inline void SharedMemory::markWriter(Cell& cell, std::uint32_t bits, int warp) const {
  cell.writers = (cell.interval == interval_ ? cell.writers & ~bits : 0) | (inEachByte(warp) & bits);
  cell.interval = interval_;
}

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
    const std::uint32_t covered = bitsCovered(address, request.bytes);
    if ((covered & ~cell.knownBits) != 0 || cell.generation != generation_) continue;
    if (isRacing(cell, covered, warp)) {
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
    if (isSame && isRacing(cell, covered, accessor.warp)) markWriter(cell, covered, accessor.warp);
    if (isSame) continue;
    cell.value = (cell.value & ~covered) | bits;
    cell.knownBits = isKnown && !isContested ? cell.knownBits | covered : cell.knownBits & ~covered;
    cell.causes = (covered == ~0U ? 0 : cell.causes) | value.causes | (isContested ? cause::order : 0);
    markWriter(cell, covered, accessor.warp);
    cell.pc = accessor.pc;
  }
  return repeats;
}

LaneMask SharedMemory::storeUnknown(const Request& request, int word, Causes why, Accessor accessor) {
  LaneMask repeats = 0;
  const Cell unknown{.causes = why,
                     .interval = interval_,
                     .pc = accessor.pc,
                     .generation = generation_,
                     .writers = inEachByte(accessor.warp)};
  for (const int lane : LanesOf(request.active)) {
    Cell& cell = cellAt(request.address[lane] + 4 * word);
    if (cell.interval == unknown.interval && cell.pc == unknown.pc && cell.knownBits != ~0U) repeats |= laneBit(lane);
    cell = unknown;
  }
  return repeats;
}

Words SharedMemory::update(const Request& request, const std::function<std::optional<AtomicUpdate>(int)>& updateOf,
                           Causes why, int warp, bool isResultUsed) {
  for (const int lane : LanesOf(request.active)) order_.announce(request.address[lane], warp * warpLanes + lane);
  Words old = Words::unknown(cause::order);
  for (const int lane : LanesOf(request.active)) {
    const Address address = request.address[lane];
    Cell& cell = cellAt(address);
    const bool wasKnown = cell.knownBits == ~0U;
    const bool isAlone = !isRacing(cell, ~0U, warp);
    if (wasKnown && isAlone && isResultUsed && distrust_ == 0 && order_.claimResult(address)) {
      old.of[lane] = cell.value;
      old.known |= laneBit(lane);
    }
    const std::optional<AtomicUpdate> update = wasKnown ? updateOf(lane) : std::nullopt;
    const bool isSure = update && order_.settle(address, update->commutesAs(cell.value));
    if (isSure) cell.value = static_cast<Word>(update->appliedTo(cell.value));
    cell.knownBits = isSure ? ~0U : 0;
    cell.causes |= why | (update && !isSure ? cause::order : 0);
    cell.writers = isAlone ? inEachByte(warp) : ~0U;
    cell.interval = interval_;
  }
  return old;
}

void SharedMemory::forget(Causes why) {
  order_.announceAnywhere();
  ++generation_;
  forgotten_ |= why;
}

}  // namespace bankscope::sass
