#pragma once

#include <cstdint>
#include <optional>
#include <vector>

// What the source reader learns about a run beyond its trace. Only the estimate of the count as compiled needs it.

namespace bankscope {

using RegionId = std::uint32_t;

/// How an innermost loop with run-time bounds is unrolled. The rounds that do not fill a pass run in a loop of their
/// own.
struct Unrolling {
  /// It differs from one run of a loop to the next.
  std::uint32_t run = 0;
  std::uint8_t factor = 1;
  bool isRemainderFirst = false;
};

/// A piece of straight-line or unrolled code. It continues after any regions inside it. Region 0 is the kernel's body.
struct Region {
  std::optional<RegionId> outer;
  /// True for one pass through a loop that is still a loop when compiled, which may be several unrolled rounds. False
  /// for an arm of a branch.
  bool round = false;
  Unrolling unrolling{};
};

/// The value of `RequestFacts::usedBytes` when every byte is used.
inline constexpr std::uint16_t allBytesUsed = 0xffff;

/// When ptxas has a warp's lanes combine the operands of an atomic, so that one lane issues it.
enum class Combining : std::uint8_t { Never, InFullWarps, Always };

/// What a compiler could know of a request. To a compiler, thread indices and arguments are variables.
struct RequestFacts {
  /// Warps share their regions.
  RegionId region = 0;
  /// The address is a symbolic base plus `offset`. Equal bases are provably the same value; 0 stands for none.
  std::uint32_t base = 0;
  /// This includes the array's own address.
  std::int32_t offset = 0;
  /// Counts the fences so far, across which a compiler moves no access: `__syncwarp`, `__threadfence`, and asm that
  /// clobbers memory.
  std::uint16_t fences = 0;
  /// Counts the jumps so far: the ends of loops that are not fully unrolled, and floating-point divisions and square
  /// roots, which compile to calls.
  std::uint16_t jumps = 0;
  /// A bit for each byte of a loaded vector or struct that the script goes on to name.
  std::uint16_t usedBytes = allBytesUsed;
  /// The power of two, up to 16, that provably divides the base alone.
  std::uint8_t alignment = 1;
  Combining combining = Combining::Never;
};

struct CompilerFacts {
  /// One for each of the trace's requests.
  std::vector<RequestFacts> requests;
  /// Each region is listed after the one around it.
  std::vector<Region> regions{Region{}};
};

}  // namespace bankscope
