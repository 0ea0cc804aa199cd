#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace bankscope::io {

/// Replaces each control character in a user's text, so that the text cannot send commands to a terminal.
std::string printable(std::string_view text);

/// Counts the characters in UTF-8 text.
std::size_t widthOf(std::string_view text);

/// The start of the UTF-8 character that holds byte `at`.
std::size_t characterStart(std::string_view text, std::size_t at);

/// Text in aligned columns.
struct Table {
  enum class Align : std::uint8_t { Left, Right };

  struct Column {
    std::string heading;
    Align align = Align::Right;
  };

  std::vector<Column> columns;
  /// A row may lack its last cells.
  std::vector<std::vector<std::string>> rows;

  void print(std::ostream& stream) const;
};

}  // namespace bankscope::io
