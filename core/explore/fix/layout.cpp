#include "explore/fix/layout.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "model/rounding.h"

namespace bankscope::fixing {

std::uint64_t Shape::elements() const {
  return std::accumulate(extents.begin(), extents.end(), std::uint64_t{1}, std::multiplies{});
}

bool Shape::isLinear() const {
  return std::all_of(extents.begin() + 1, extents.end(), std::has_single_bit<std::uint32_t>);
}

int Shape::lowBitOf(std::size_t dimension) const {
  int bit = 0;
  for (std::size_t inner = dimension + 1; inner < extents.size(); ++inner) bit += std::bit_width(extents[inner] - 1);
  return bit;
}

std::uint32_t Shape::bitsOf(std::size_t dimension) const {
  return (std::bit_ceil(extents[dimension]) - 1) << lowBitOf(dimension);
}

std::uint32_t Shape::cellOf(std::uint32_t element) const {
  std::uint32_t cell = 0;
  for (std::size_t dimension = extents.size(); dimension-- > 0; element /= extents[dimension]) {
    cell |= element % extents[dimension] << lowBitOf(dimension);
  }
  return cell;
}

std::uint32_t Swizzle::targets() const {
  std::uint32_t bits = 0;
  for (const Term& term : terms) bits |= term.sources >> term.shift;
  return bits;
}

Shape shapeUnder(Shape shape, const Layout& layout) {
  std::uint32_t& last = shape.extents.back();
  if (const auto* pad = std::get_if<Pad>(&layout)) shape.extents[pad->dimension] += pad->by;
  if (const auto* skew = std::get_if<Skew>(&layout)) last += last / skew->every * skew->by;
  if (const auto* swap = std::get_if<Swap>(&layout)) std::swap(shape.extents[swap->first], shape.extents[swap->second]);
  if (const auto* pad = std::get_if<StructPad>(&layout)) shape.elementBytes += pad->bytes;
  if (const auto* swizzle = std::get_if<Swizzle>(&layout); swizzle != nullptr && shape.extents.size() == 1) {
    // Elements trade places within aligned runs, so a flat array must end with a whole one.
    const std::uint32_t run = 1U << std::bit_width(swizzle->targets());
    last = roundedUp(last, run);
  }
  return shape;
}

AddressMap::AddressMap(const Shape& shape, const Layout& layout) : axes_(shape.extents.size()) {
  const Shape placed = shapeUnder(shape, layout);
  std::uint32_t stride = placed.elementBytes;
  for (std::size_t dimension = axes_.size(); dimension-- > 0; stride *= placed.extents[dimension]) {
    axes_[dimension] = {shape.bitsOf(dimension), shape.lowBitOf(dimension), stride};
  }
  if (const auto* swap = std::get_if<Swap>(&layout)) {
    std::swap(axes_[swap->first].strideBytes, axes_[swap->second].strideBytes);
  }
  if (const auto* swizzle = std::get_if<Swizzle>(&layout)) swizzle_ = *swizzle;
  if (const auto* skew = std::get_if<Skew>(&layout)) skew_ = *skew;
}

}  // namespace bankscope::fixing
