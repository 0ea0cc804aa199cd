#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "explore/fix/fix.h"

namespace bankscope::fixing {

/// The extents and element size of an array.
///
/// Swizzles work on an element's *cell*: its indices packed into one integer, each in as many bits as its extent needs,
/// with the last index lowest. In `tile[16][24]` a column takes 5 bits, so the cell of `tile[3][7]` is `3 << 5 | 7`.
struct Shape {
  /// The outermost extent comes first. There is at least one.
  std::vector<std::uint32_t> extents;
  std::uint32_t elementBytes = 4;
  /// Another launch or instance may have a different first extent.
  bool isOpenEnded = false;

  std::size_t last() const { return extents.size() - 1; }
  std::uint64_t elements() const;
  std::uint64_t bytes() const { return elements() * elementBytes; }
  /// Whether each cell equals the element's flat index, as it does when all inner extents are powers of two.
  bool isLinear() const;
  /// The lowest bit, and the mask, of a dimension's index within a cell.
  int lowBitOf(std::size_t dimension) const;
  std::uint32_t bitsOf(std::size_t dimension) const;
  std::uint32_t cellOf(std::uint32_t element) const;
};

/// Lengthens a dimension other than the first. A negative `by` shortens it.
struct Pad {
  std::size_t dimension = 1;
  int by = 0;
};

/// Leaves `by` unused elements after each `every` elements of the last dimension: `a[i + i / 32]`.
struct Skew {
  std::uint32_t every = 32;
  std::uint32_t by = 1;
};

/// Applies `cell ^= (cell & sources) >> shift` for each term. Every term reads the original cell.
struct Swizzle {
  struct Term {
    std::uint32_t sources = 0;
    int shift = 0;
  };

  /// No two terms have the same shift.
  std::vector<Term> terms;

  /// Returns the bits of a cell that the swizzle can change.
  std::uint32_t targets() const;
};

/// Exchanges two dimensions, so that `tile[r][c]` becomes `tile[c][r]`.
struct Swap {
  std::size_t first = 0;
  std::size_t second = 1;
};

/// Adds unused bytes to the struct that is the array's element.
struct StructPad {
  std::uint32_t bytes = 4;
};

/// The alternatives must stay in the order of `LayoutKind`.
using Layout = std::variant<Pad, Skew, Swizzle, Swap, StructPad>;

inline LayoutKind kindOf(const Layout& layout) { return static_cast<LayoutKind>(layout.index()); }

Shape shapeUnder(Shape shape, const Layout& layout);

/// Where a layout puts each element.
class AddressMap {
 public:
  AddressMap(const Shape& shape, const Layout& layout);

  /// Returns the element's offset in bytes from the start of the array.
  std::uint32_t offsetOf(std::uint32_t cell) const {
    std::uint32_t moved = cell;
    for (const Swizzle::Term& term : swizzle_.terms) moved ^= (cell & term.sources) >> term.shift;
    std::uint32_t offset = 0;
    for (const Axis& axis : axes_) offset += ((moved & axis.bits) >> axis.lowBit) * axis.strideBytes;
    return skew_.by == 0 ? offset
                         : offset + (cell & axes_.back().bits) / skew_.every * skew_.by * axes_.back().strideBytes;
  }

 private:
  struct Axis {
    std::uint32_t bits = 0;
    int lowBit = 0;
    std::uint32_t strideBytes = 0;
  };

  std::vector<Axis> axes_;
  Swizzle swizzle_;
  Skew skew_{.by = 0};
};

}  // namespace bankscope::fixing
