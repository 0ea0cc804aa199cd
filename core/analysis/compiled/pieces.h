#pragma once

#include <bit>
#include <cstdint>

#include "model/op.h"

namespace bankscope::compiled {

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

}  // namespace bankscope::compiled
