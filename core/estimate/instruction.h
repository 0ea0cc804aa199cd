#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "script/compiler_facts.h"
#include "trace/trace.h"

namespace bankscope::estimate {

/// Bit b stands for byte b of an aligned chunk of at most `widestAccess`.
using ByteMask = std::uint32_t;

constexpr ByteMask byteRun(int first, int count) { return ((ByteMask{1} << count) - 1) << first; }

/// Calls `take(first, bytes)` with the fewest aligned accesses that move the `wanted` bytes of a chunk. A store must
/// want every byte that it writes; a load takes a quarter more than it wants to save a request.
template <class Take>
void forEachPiece(ByteMask wanted, int first, int bytes, Op op, const Take& take) {
  const int count = std::popcount(wanted & byteRun(first, bytes));
  if (count == 0) return;
  if (count == bytes || (op == Op::Load && 4 * count >= 3 * bytes)) {
    take(first, bytes);
    return;
  }
  forEachPiece(wanted, first, bytes / 2, op, take);
  forEachPiece(wanted, first + bytes / 2, bytes / 2, op, take);
}

/// Bytes as a compiler sees them: `offset` past a symbolic base, in one allocation.
struct MemoryRange {
  /// Arrays carved from the dynamic allocation share one.
  std::uint32_t allocation = 0;
  /// 0 for a constant address.
  std::uint32_t base = 0;
  std::int64_t offset = 0;
  int bytes = 0;
  /// Of the base.
  int alignment = 1;

  bool sharesBase(const MemoryRange& other) const { return base == other.base && allocation == other.allocation; }

  bool covers(const MemoryRange& other) const {
    return sharesBase(other) && offset <= other.offset && other.offset + other.bytes <= offset + bytes;
  }

  /// Under different bases only the offsets' remainders can tell two places apart: a[4 * i] is never a[4 * j + 1].
  bool mayOverlap(const MemoryRange& other) const {
    if (allocation != other.allocation) return false;
    if (base == other.base) return offset < other.offset + other.bytes && other.offset < offset + bytes;
    const int period = std::min(alignment, other.alignment);
    const auto ahead = static_cast<int>((other.offset - offset) & (period - 1));
    return ahead < bytes || period - ahead < other.bytes;
  }

  bool operator==(const MemoryRange&) const = default;
};

/// One warp's execution of one instruction, on its way through the optimiser.
struct Instruction {
  MemoryRange memory;
  /// The request as written that it began as. Once several are merged, that of the first of their sites.
  RequestId request = 0;
  SiteId site = 0;
  /// Index into the rewriter's patterns.
  PatternId pattern = 0;
  LaneMask active = 0;
  RegionId region = 0;
  /// As in `RequestFacts`.
  std::uint16_t jumps = 0;
  Op op = Op::Load;
  /// `writesMemory(op)`, which the passes ask too often to look up.
  bool writes = false;
  /// A load or store that is not volatile: all that the optimiser touches.
  bool plain = false;
  /// Stores that are not in the trace may come between this access and any other.
  bool changesUnseen = false;
  /// It stands in the rounds that unrolling a loop left over, which stay as written.
  bool inRemainder = false;
  bool removed = false;
};

}  // namespace bankscope::estimate
