#include "edit/slider_range.h"

#include <algorithm>
#include <bit>
#include <cctype>

namespace bankscope {
namespace {

bool mentions(std::string name, std::initializer_list<std::string_view> words) {
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

SliderRange suitableRange(const ConstantOutline& constant) {
  // Ends are powers of two, so the range holds still while the value moves within it.
  const auto magnitude = static_cast<std::uint64_t>(std::clamp<std::int64_t>(constant.value, 0, INT64_MAX / 4));
  const auto reach = static_cast<std::int64_t>(std::bit_ceil(magnitude + 1));
  if (mentions(constant.name, {"pad", "skew", "log", "shift", "bits"})) return {0, std::max<std::int64_t>(8, reach)};
  if (mentions(constant.name, {"stride", "step"})) return {0, std::max<std::int64_t>(64, reach)};
  const bool takesZero = constant.value <= 0 || mentions(constant.name, {"offset", "mask"});
  return {takesZero ? 0 : 1, std::max<std::int64_t>(32, reach)};
}

}  // namespace

SliderRange sliderRangeOf(const ConstantOutline& constant) {
  SliderRange range = constant.slider ? *constant.slider : suitableRange(constant);
  if (!constant.slider && constant.value < 0) range.from = -range.to;
  return {std::min(range.from, constant.value), std::max(range.to, constant.value)};
}

}  // namespace bankscope
