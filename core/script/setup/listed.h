#pragma once

#include <ranges>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope::script {

/// "a, b, c"
template <class Items, class NameOf>
std::string listed(const Items& items, NameOf nameOf) {
  return fmt::to_string(fmt::join(std::views::transform(items, nameOf), ", "));
}

}  // namespace bankscope::script
