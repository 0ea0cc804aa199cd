#pragma once

#include <string>
#include <vector>

#include "explore/fix/layout.h"

namespace bankscope::fixing {

/// What a skew or a swizzle makes of one dimension's index.
struct IndexMap {
  std::size_t dimension = 0;
  /// The dimensions whose indices it takes, in rising order. The last is its own.
  std::vector<std::size_t> inputs;
  /// In C.
  std::string expression;
};

/// Names for a shape's indices, or "i" if it has one. `names` are those of the innermost, from the last.
std::vector<std::string> indexNames(const Shape& shape, std::vector<std::string> names = {"column", "row", "plane"});

/// One for each dimension whose index the layout changes, written with these names.
std::vector<IndexMap> indexMapsOf(const Shape& shape, const Layout& layout, const std::vector<std::string>& names);

}  // namespace bankscope::fixing
