#pragma once

#include <string>
#include <vector>

#include "explore/fix/layout.h"

namespace bankscope::fixing {

/// The formula by which a skew or a swizzle computes the new index of one dimension.
struct IndexMap {
  std::size_t dimension = 0;
  /// The dimensions whose indices the formula uses, in rising order. The last is `dimension` itself.
  std::vector<std::size_t> inputs;
  /// The formula in C, such as "column ^ row".
  std::string expression;
};

/// Names a shape's indices, outermost first. `names` gives the names to use, innermost first. A flat array's index is
/// "i".
std::vector<std::string> indexNames(const Shape& shape, std::vector<std::string> names = {"column", "row", "plane"});

/// Makes a map for each dimension whose index the layout changes, written with these names.
std::vector<IndexMap> indexMapsOf(const Shape& shape, const Layout& layout, const std::vector<std::string>& names);

}  // namespace bankscope::fixing
