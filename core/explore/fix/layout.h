#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "explore/fix/fix.h"

namespace bankscope::fixing {

/// How an array is indexed. An element's *cell* is its indices side by side, each in as many bits as it needs, the
/// last lowest.
struct Shape {
  /// Outermost first; at least one.
  std::vector<std::uint32_t> extents;
  std::uint32_t elementBytes = 4;

  std::size_t last() const { return extents.size() - 1; }
  std::uint64_t elements() const;
  std::uint64_t bytes() const { return elements() * elementBytes; }
  /// Whether each cell is the element's place in the array.
  bool isLinear() const;
  /// Where a dimension's index stands in a cell.
  int lowBitOf(std::size_t dimension) const;
  std::uint32_t bitsOf(std::size_t dimension) const;
  std::uint32_t cellOf(std::uint32_t element) const;
};

/// Lengthens a dimension other than the first, or shortens it.
struct Pad {
  std::size_t dimension = 1;
  int by = 0;
};

/// Leaves `by` elements free after each `every` of the last dimension.
struct Skew {
  std::uint32_t every = 32;
  std::uint32_t by = 1;
};

/// `cell ^= (cell & sources) >> shift`, for all terms at once.
struct Swizzle {
  struct Term {
    std::uint32_t sources = 0;
    int shift = 0;
  };

  /// No two have the same shift.
  std::vector<Term> terms;

  /// The bits that it changes.
  std::uint32_t targets() const;
};

struct Swap {
  std::size_t first = 0;
  std::size_t second = 1;
};

/// Lengthens each element.
struct StructPad {
  std::uint32_t bytes = 4;
};

/// In the order of `LayoutKind`.
using Layout = std::variant<Pad, Skew, Swizzle, Swap, StructPad>;

inline LayoutKind kindOf(const Layout& layout) { return static_cast<LayoutKind>(layout.index()); }

Shape shapeUnder(Shape shape, const Layout& layout);

/// Where a layout puts each element.
class AddressMap {
 public:
  AddressMap(const Shape& shape, const Layout& layout);

  /// In bytes from the array's start.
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
