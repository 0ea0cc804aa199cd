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

/// Calls `take(first, bytes)` for each of the fewest aligned accesses that cover the `wanted` bytes of a chunk. A store
/// may write only wanted bytes. A load may leave up to a quarter of its bytes unused to save a request: three adjacent
/// floats become one 16-byte load.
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

/// A range of memory as a compiler sees it: `bytes` bytes at a constant `offset` from a symbolic base, in one
/// allocation.
struct MemoryRange {
  /// Each static array is an allocation of its own. All arrays carved from dynamic memory share one.
  std::uint32_t allocation = 0;
  /// Identifies the part of the address that is not constant. It is 0 if the whole address is constant.
  std::uint32_t base = 0;
  std::int64_t offset = 0;
  int bytes = 0;
  /// The alignment that the compiler can prove for the base.
  int alignment = 1;

  bool sharesBase(const MemoryRange& other) const { return base == other.base && allocation == other.allocation; }

  bool covers(const MemoryRange& other) const {
    return sharesBase(other) && offset <= other.offset && other.offset + other.bytes <= offset + bytes;
  }

  /// With different bases, two ranges are known to be apart only if their offsets differ modulo the alignment: a[4 * i]
  /// is never a[4 * j + 1].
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
  /// The request as written that it came from. After a merge, it is the request of the member whose site comes first.
  RequestId request = 0;
  SiteId site = 0;
  /// Index into the rewriter's patterns.
  PatternId pattern = 0;
  LaneMask active = 0;
  RegionId region = 0;
  /// A copy of `RequestFacts::jumps`.
  std::uint16_t jumps = 0;
  Op op = Op::Load;
  /// Caches `writesMemory(op)`, which the passes ask very often.
  bool writes = false;
  /// It is a load or store and is not volatile. The passes change no other instruction.
  bool plain = false;
  /// Stores that are not in the trace may come between this access and any other.
  bool changesUnseen = false;
  /// It belongs to the remainder of a partly unrolled loop, which is not merged.
  bool inRemainder = false;
  bool removed = false;
};

}  // namespace bankscope::estimate
