#pragma once

#include <algorithm>
#include <string_view>

namespace bankscope::script {

/// A list of names, written with spaces between them. One that ends in `*` stands for all names that start so.
struct WordList {
  std::string_view words;

  constexpr bool has(std::string_view name) const {
    for (std::string_view rest = words; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find(' '));
      if (word.ends_with('*') ? name.starts_with(word.substr(0, word.size() - 1)) : name == word) return true;
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
    }
    return false;
  }
};

}  // namespace bankscope::script
