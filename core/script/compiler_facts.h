#pragma once

#include <cstdint>
#include <optional>
#include <vector>

// What the source reader learns of a run beyond its trace, and only the estimate of the optimiser needs.

namespace bankscope {

using RegionId = std::uint32_t;

/// Straight-line or unrolled code. It goes on after the regions inside it. Region 0 is the kernel's body.
struct Region {
  std::optional<RegionId> outer;
  /// True for a round of a loop that stays a loop, or for a few rounds unrolled together. False for a branch's arm.
  bool round = false;
};

/// For `RequestFacts::usedBytes`.
inline constexpr std::uint16_t allBytesUsed = 0xffff;

/// What a compiler could know of a request. To a compiler, thread indices and arguments are variables.
struct RequestFacts {
  /// Warps share their regions.
  RegionId region = 0;
  /// The address is a symbolic base plus `offset`. Equal bases are provably the same value; 0 stands for none.
  std::uint32_t base = 0;
  /// Includes the array's own address.
  std::int32_t offset = 0;
  /// Counts what a compiler moves no access across: __syncwarp, fences, and asm that clobbers memory.
  std::uint16_t fences = 0;
  /// Counts the ends of loops that stay loops, and floating divisions and square roots, which hide a call.
  std::uint16_t jumps = 0;
  /// A bit for each byte of a loaded vector or struct that the script goes on to name.
  std::uint16_t usedBytes = allBytesUsed;
  /// The power of two, up to 16, that provably divides the base alone.
  std::uint8_t alignment = 1;
};

struct CompilerFacts {
  /// One for each of the trace's requests.
  std::vector<RequestFacts> requests;
  /// Each comes after the one around it.
  std::vector<Region> regions{Region{}};
};

}  // namespace bankscope
