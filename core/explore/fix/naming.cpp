#include "explore/fix/naming.h"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/format.h>

#include "trace/numbers.h"

namespace bankscope::fixing {
namespace {

/// The bits `mask` of an index, moved up by `shift`, or down. A mask of `all` is left out.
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
    // The number of rows often follows the launch, so only a square tile does without a mask.
    const std::uint32_t all = shape.extents[source] == shape.extents[dimension] ? shape.bitsOf(source) >> low : 0;
    for (const Swizzle::Term& term : swizzle.terms) {
      const std::uint32_t bits = term.sources & shape.bitsOf(source) & shape.bitsOf(dimension) << term.shift;
      if (bits == 0) continue;
      inputs.insert(source);
      expression += " ^ " + movedBits(names[source], bits >> low, all, low - term.shift - shape.lowBitOf(dimension));
    }
  }
  return {dimension, {inputs.begin(), inputs.end()}, expression};
}

/// CuTe and the copy engine swizzle an offset into the array, which a cell is only if the rows are powers of two.
void nameSwizzle(const Shape& shape, const Swizzle& swizzle, const std::string& element, LayoutChange& change) {
  const int base = std::countr_zero(swizzle.targets());
  const int bits = std::popcount(swizzle.targets());
  const int shift = swizzle.terms.front().shift;
  if (!shape.isLinear() || swizzle.terms.size() > 1 || !std::has_single_bit((swizzle.targets() >> base) + 1) ||
      shift < bits)
    return;
  change.cute = fmt::format("Swizzle<{},{},{}> on {}{}elements of {}", bits, base, shift, element,
                            element.empty() ? "" : " ", counted(shape.elementBytes, "byte"));
  if (shape.elementBytes << base == 16 && shift == 3) {
    change.tensorMap = fmt::format("CU_TENSOR_MAP_SWIZZLE_{}B", 16 << bits);
  }
}

/// `names` are those of the innermost indices, from the last.
std::vector<std::string> namesFor(const Shape& shape, std::vector<std::string> names) {
  if (shape.extents.size() == 1) return {"i"};
  while (names.size() < shape.extents.size()) names.push_back(fmt::format("i{}", shape.last() - names.size()));
  return {names.rend() - std::ssize(shape.extents), names.rend()};
}

std::string expressionOf(const std::string& name, const Shape& shape, const Layout& layout) {
  const std::vector<std::string> names = namesFor(shape, {"c", "r", "p"});
  std::vector<std::string> indices = names;
  for (const IndexMap& map : indexMapsOf(shape, layout, names)) indices[map.dimension] = map.expression;
  if (const auto* swap = std::get_if<Swap>(&layout)) std::swap(indices[swap->first], indices[swap->second]);
  if (indices == names) return {};
  std::string expression = name;
  for (const std::string& index : indices) expression += "[" + index + "]";
  return expression;
}

std::string padTitle(const Target& target, const Pad& pad) {
  const std::uint32_t extent = shapeUnder(target.shape, pad).extents[pad.dimension];
  if (pad.by < 0) return fmt::format("Take the pad out of {}", target.name);
  if (pad.dimension == target.shape.last()) return fmt::format("Pad rows of {} to {}", target.name, extent);
  return fmt::format("Pad dimension {} of {} to {}", pad.dimension + 1, target.name, extent);
}

}  // namespace

std::vector<std::string> indexNames(const Shape& shape) { return namesFor(shape, {"column", "row", "plane"}); }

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

LayoutChange changeFor(const Trace& trace, const Target& target, const Layout& layout) {
  const std::string& element = trace.arrays[target.array].elementType;
  LayoutChange change{
      .array = target.name, .kind = kindOf(layout), .expression = expressionOf(target.name, target.shape, layout)};
  if (const auto* pad = std::get_if<Pad>(&layout)) {
    change.title = trace.arrays[target.array].implicit ? "Change the stride" : padTitle(target, *pad);
  } else if (const auto* skew = std::get_if<Skew>(&layout)) {
    change.title = fmt::format("Pad every {} elements: {}", skew->every, change.expression);
  } else if (const auto* swizzle = std::get_if<Swizzle>(&layout)) {
    change.title = "Swizzle: " + change.expression;
    nameSwizzle(target.shape, *swizzle, target.member.empty() ? element : "", change);
  } else if (std::holds_alternative<Swap>(layout)) {
    change.title = "Swap dimensions: " + change.expression;
  } else {
    change.title = fmt::format("Pad {} to {} bytes", element, shapeUnder(target.shape, layout).elementBytes);
  }
  return change;
}

}  // namespace bankscope::fixing
