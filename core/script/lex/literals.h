#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace bankscope::script {

struct NumberLiteral {
  std::uint64_t integer = 0;
  double real = 0;
  bool isReal = false;
  /// Has the suffix `f`.
  bool isSingle = false;
  bool isUnsigned = false;
  bool isDecimal = true;
  /// How many `l` its suffix has.
  int longs = 0;
};

/// A number or a name without what is free in its spelling: capitals, and the `'` or `_` between its parts.
std::string lowerCaseWithout(std::string_view text, char separator);

/// None if it is malformed or too large for 64 bits.
std::optional<NumberLiteral> numberSpelled(std::string_view text);

/// The bytes that a string or character literal stands for, given with its quotes.
std::string unquoted(std::string_view text);

}  // namespace bankscope::script
