#pragma once

#include <optional>
#include <string>

#include "analysis/report.h"

namespace bankscope {

/// Element (r, c) is stored in column `c ^ flipOf(r)` of a row of `pitch` elements.
struct RowSwizzle {
  std::uint32_t pitch = 0;
  /// So many bits of the row's number, from this one, flip as many of the column's, from that one.
  int bits = 0;
  int rowBit = 0;
  int columnBit = 0;

  std::uint32_t flipOf(std::uint32_t row) const { return (row >> rowBit & ((1U << bits) - 1)) << columnBit; }
  /// "c ^ (r % 8 * 4)"
  std::string columnText() const;

  bool operator==(const RowSwizzle&) const = default;
};

/// The swizzle that a script applies to an array. A trace holds only addresses, so this is the one whose undoing best
/// gathers the array's requests into columns and scatters none. None unless the script uses an exclusive or.
std::optional<RowSwizzle> swizzleOf(const Reading& reading, ArrayId id);

}  // namespace bankscope
