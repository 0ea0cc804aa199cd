#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace bankscope {

/// The names that flags and files use for the values of an enumeration, in the enumeration's order.
template <std::size_t Count>
using Names = std::array<std::string_view, Count>;

inline constexpr Names<3> themeNames{"light", "dark", "print"};

template <class Enum, std::size_t Count>
std::string_view nameIn(const Names<Count>& names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

template <class Enum, std::size_t Count>
std::optional<Enum> valueIn(const Names<Count>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace bankscope
