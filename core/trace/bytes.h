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

/// The finaliser of SplitMix64.
inline std::uint64_t splitMix(std::uint64_t x) {
  x += 0x9E3779B97F4A7C15;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

}  // namespace bankscope
