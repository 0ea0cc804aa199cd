#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace bankscope {

static_assert(std::endian::native == std::endian::little, "a GPU's bytes are read in the host's order");

// These move a number of at most 8 bytes. A copy of a constant size is one instruction, so the usual size has its own.

inline std::uint64_t loadBits(const std::uint8_t* from, std::size_t bytes) {
  if (bytes == 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, from, 4);
    return word;
  }
  std::uint64_t bits = 0;
  for (std::size_t at = bytes; at-- > 0;) bits = bits << 8 | from[at];
  return bits;
}

inline void storeBits(std::uint8_t* to, std::size_t bytes, std::uint64_t bits) {
  if (bytes == 4) {
    std::memcpy(to, &bits, 4);
    return;
  }
  for (std::size_t at = 0; at < bytes; ++at) to[at] = static_cast<std::uint8_t>(bits >> 8 * at);
}

}  // namespace bankscope
