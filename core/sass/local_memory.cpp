#include "sass/local_memory.h"

namespace bankscope::sass {
namespace {

/// What lies deeper than 64 KiB is not kept, and reads as unknown.
constexpr std::uint32_t mostSlots = 16 << 10;

std::uint32_t slotNumberOf(std::uint32_t address) { return (LocalMemory::top - 1 - (address & 0xffffff)) / 4; }

}  // namespace

Words LocalMemory::load(const Words& address, int bytes, LaneMask lanes) const {
  Words value = Words::unknown(address.knows(lanes) ? 0 : address.causes);
  for (const int lane : LanesOf(lanes & address.known)) {
    const std::uint32_t number = slotNumberOf(address.of[lane]);
    if (number >= slots_.size()) continue;
    const Slot& slot = slots_[number];
    const int first = static_cast<int>(address.of[lane] % 4) & -bytes;
    LaneMask known = laneBit(lane);
    for (int byte = first; byte < first + bytes; ++byte) known &= slot.known[byte];
    value.of[lane] = slot.of[lane] >> 8 * first;
    value.known |= known;
    if (bytes == 4) value.halfKnown |= slot.known[0] & slot.known[1] & laneBit(lane) & ~known;
    value.causes |= slot.causes;
  }
  return value;
}

void LocalMemory::store(const Words& address, int bytes, LaneMask lanes, const Words& value) {
  if (!address.knows(lanes)) forget(lanes & ~address.known, address.causes | value.causes);
  for (const int lane : LanesOf(lanes & address.known)) {
    const std::uint32_t number = slotNumberOf(address.of[lane]);
    if (number >= mostSlots) continue;
    if (number >= slots_.size()) slots_.resize(number + 1);
    Slot& slot = slots_[number];
    const int first = static_cast<int>(address.of[lane] % 4) & -bytes;
    const auto mask = static_cast<std::uint32_t>(extended(~0U, 8 * bytes, false)) << 8 * first;
    slot.of[lane] = (slot.of[lane] & ~mask) | (value.of[lane] << 8 * first & mask);
    for (int byte = first; byte < first + bytes; ++byte) {
      const LaneMask known = byte - first < 2 ? value.lowHalfKnown() : value.known;
      slot.known[byte] = (slot.known[byte] & ~laneBit(lane)) | (known & laneBit(lane));
    }
    slot.causes |= value.causes;
  }
}

void LocalMemory::forget(LaneMask lanes, Causes why) {
  for (Slot& slot : slots_) {
    for (LaneMask& known : slot.known) known &= ~lanes;
    slot.causes |= why;
  }
}

}  // namespace bankscope::sass
