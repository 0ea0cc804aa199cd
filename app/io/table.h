#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace bankscope::io {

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
