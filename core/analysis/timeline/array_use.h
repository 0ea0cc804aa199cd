#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "analysis/report.h"

namespace bankscope {

/// No GPU has this much shared memory, so what lies beyond is out of bounds.
inline constexpr std::uint32_t mostSharedBytes = 1 << 20;

/// What one interval does to one element.
struct ElementUse {
  bool isRead = false;
  bool isWritten = false;
  /// A request with conflicts touches it.
  bool hasConflict = false;

  bool isTouched() const { return isRead || isWritten; }
  ElementUse& operator|=(const ElementUse& other) {
    isRead |= other.isRead;
    isWritten |= other.isWritten;
    hasConflict |= other.hasConflict;
    return *this;
  }
  bool operator==(const ElementUse&) const = default;
};

/// What one interval does to one array.
struct ArrayUse {
  /// Requests whose array is not known have none. They count under all of shared memory, taken as words.
  std::optional<ArrayId> array;
  /// That array, or the member of it that is meant.
  SharedArray shape;
  std::vector<ElementUse> elements;

  /// Returns the first element that a lane's access touches, and the one after its last.
  std::pair<std::size_t, std::size_t> elementsAt(Address address, int bytes) const;
};

/// Returns an entry for each array, or member of a shared struct, that the interval touches. They are in the order of
/// the trace's arrays.
std::vector<ArrayUse> arrayUsesOf(const Reading& reading, std::uint32_t interval);

}  // namespace bankscope
