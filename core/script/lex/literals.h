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
  /// It has the suffix `f`.
  bool isSingle = false;
  bool isUnsigned = false;
  bool isDecimal = true;
  /// The number of `l`s in its suffix.
  int longs = 0;
};

/// The text in lower case and without `separator`, so that different spellings compare equal: `0XFF'FF` gives `0xffff`.
std::string lowerCaseWithout(std::string_view text, char separator);

/// Reads a numeric literal. Returns none if it is malformed or too large for 64 bits.
std::optional<NumberLiteral> numberSpelled(std::string_view text);

/// Takes a string or character literal with its quotes, and returns the bytes that it stands for.
std::string unquoted(std::string_view text);

}  // namespace bankscope::script
