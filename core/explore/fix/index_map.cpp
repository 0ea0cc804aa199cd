#include "explore/fix/index_map.h"

#include <set>

#include <fmt/format.h>

namespace bankscope::fixing {
namespace {

/// Writes the bits `mask` of an index, shifted left by `shift`, or right if that is negative. An unshifted mask equal
/// to `all` changes nothing, and is left out.
std::string movedBits(const std::string& index, std::uint32_t mask, std::uint32_t all, int shift) {
  if (shift < 0) return fmt::format("(({} >> {}) & {})", index, -shift, mask >> -shift);
  if (shift > 0) return fmt::format("(({} & {}) << {})", index, mask, shift);
  return mask == all ? index : fmt::format("({} & {})", index, mask);
}

IndexMap swizzledIndex(const Shape& shape, const Swizzle& swizzle, std::size_t dimension,
                       const std::vector<std::string>& names) {
  std::set<std::size_t> inputs{dimension};
  std::string expression = names[dimension];
  for (std::size_t source = 0; source <= dimension; ++source) {
    const int low = shape.lowBitOf(source);
    // The number of rows often depends on the launch, so the mask is left out only for a square tile.
    const bool isSquare = shape.extents[source] == shape.extents[dimension] && (source > 0 || !shape.isOpenEnded);
    const std::uint32_t all = isSquare ? shape.bitsOf(source) >> low : 0;
    for (const Swizzle::Term& term : swizzle.terms) {
      const std::uint32_t bits = term.sources & shape.bitsOf(source) & shape.bitsOf(dimension) << term.shift;
      if (bits == 0) continue;
      inputs.insert(source);
      expression += " ^ " + movedBits(names[source], bits >> low, all, low - term.shift - shape.lowBitOf(dimension));
    }
  }
  return {dimension, {inputs.begin(), inputs.end()}, expression};
}

}  // namespace

std::vector<std::string> indexNames(const Shape& shape, std::vector<std::string> names) {
  if (shape.extents.size() == 1) return {"i"};
  while (names.size() < shape.extents.size()) names.push_back(fmt::format("i{}", shape.last() - names.size()));
  return {names.rend() - std::ssize(shape.extents), names.rend()};
}

std::vector<IndexMap> indexMapsOf(const Shape& shape, const Layout& layout, const std::vector<std::string>& names) {
  std::vector<IndexMap> maps;
  if (const auto* skew = std::get_if<Skew>(&layout)) {
    const std::string times = skew->by == 1 ? "" : fmt::format(" * {}", skew->by);
    maps.push_back({shape.last(), {shape.last()}, fmt::format("{0} + {0} / {1}{2}", names.back(), skew->every, times)});
  }
  if (const auto* swizzle = std::get_if<Swizzle>(&layout)) {
    for (std::size_t dimension = 0; dimension < shape.extents.size(); ++dimension) {
      if ((swizzle->targets() & shape.bitsOf(dimension)) == 0) continue;
      maps.push_back(swizzledIndex(shape, *swizzle, dimension, names));
    }
  }
  return maps;
}

}  // namespace bankscope::fixing
