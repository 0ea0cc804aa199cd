#pragma once

#include <algorithm>
#include <cstdint>

#include "trace/trace.h"

namespace bankscope::compiled {

/// Bytes as a compiler sees them: `offset` past a symbolic base, in one allocation.
struct Place {
  /// Arrays carved from the dynamic allocation share one.
  std::uint32_t allocation = 0;
  /// 0 for a constant address.
  std::uint32_t base = 0;
  std::int64_t offset = 0;
  int bytes = 0;
  /// Of the base.
  int alignment = 1;

  bool sharesBase(const Place& other) const { return base == other.base && allocation == other.allocation; }

  bool covers(const Place& other) const {
    return sharesBase(other) && offset <= other.offset && other.offset + other.bytes <= offset + bytes;
  }

  /// Under different bases only the offsets' remainders can tell two places apart: a[4 * i] is never a[4 * j + 1].
  bool mayOverlap(const Place& other) const {
    if (allocation != other.allocation) return false;
    if (base == other.base) return offset < other.offset + other.bytes && other.offset < offset + bytes;
    const int period = std::min(alignment, other.alignment);
    const auto ahead = static_cast<int>((other.offset - offset) & (period - 1));
    return ahead < bytes || period - ahead < other.bytes;
  }

  bool operator==(const Place&) const = default;
};

/// One request on its way through the optimiser.
struct Access {
  Place place;
  SiteId site = 0;
  PatternId pattern = 0;
  LaneMask active = 0;
  std::uint32_t stretch = 0;
  /// As in `CompilerFacts`.
  std::uint16_t jumps = 0;
  Op op = Op::Load;
  /// `writesMemory(op)`, which the passes ask too often to look up.
  bool writes = false;
  /// A load or store that is not volatile: all that the optimiser touches.
  bool plain = false;
  /// Stores that are not in the trace may come between this access and any other.
  bool changesUnseen = false;
  /// It stands in the rounds that unrolling a loop left over, which stay as written.
  bool leftOver = false;
  bool removed = false;
};

}  // namespace bankscope::compiled
