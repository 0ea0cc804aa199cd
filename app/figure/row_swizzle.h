#pragma once

#include <optional>
#include <string>

#include "analysis/report.h"

namespace bankscope {

/// Element (r, c) is stored in column `c ^ flipOf(r)` of a row of `pitch` elements.
struct RowSwizzle {
  std::uint32_t pitch = 0;
  /// The swizzle takes `bits` bits of the row number, starting at `rowBit`, and XORs them into the column, starting at
  /// `columnBit`.
  int bits = 0;
  int rowBit = 0;
  int columnBit = 0;

  std::uint32_t flipOf(std::uint32_t row) const { return (row >> rowBit & ((1U << bits) - 1)) << columnBit; }
  /// "c ^ (r % 8 * 4)"
  std::string columnText() const;

  bool operator==(const RowSwizzle&) const = default;
};

/// Infers the swizzle that a script applies to an array. A trace holds only addresses, so this tries undoing each
/// candidate, and takes the one that best gathers the array's requests into columns without scattering any. Returns
/// nothing unless the script uses the ^ operator.
std::optional<RowSwizzle> swizzleOf(const Reading& reading, ArrayId id);

}  // namespace bankscope
