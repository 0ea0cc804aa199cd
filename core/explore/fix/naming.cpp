#include "explore/fix/naming.h"

#include <bit>

#include <fmt/format.h>

#include "explore/fix/index_map.h"
#include "trace/numbers.h"

namespace bankscope::fixing {
namespace {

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

std::string expressionOf(const std::string& name, const Shape& shape, const Layout& layout) {
  const std::vector<std::string> names = indexNames(shape, {"c", "r", "p"});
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
