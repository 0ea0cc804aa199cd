#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace bankscope {

/// A file's bytes as they were read, a byte-order mark and carriage returns included.
struct SourceFile {
  /// The path as the user gave it, in UTF-8; includes are looked for beside it.
  std::string name;
  std::string text;
};

/// Bytes `begin` to `end` of one of a trace's files. File 0 is the script itself.
struct SourceRange {
  std::uint32_t file = 0;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  auto operator<=>(const SourceRange&) const = default;
};

/// Both start at 1, and a column counts bytes. A byte-order mark takes no column.
struct LineColumn {
  int line = 1;
  int column = 1;

  auto operator<=>(const LineColumn&) const = default;
};

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

LineColumn lineColumnAt(std::string_view text, std::uint32_t offset);

/// The line that holds `offset`, without its ending.
std::string_view lineAt(std::string_view text, std::uint32_t offset);

inline std::string_view textIn(std::string_view text, SourceRange range) {
  return text.substr(range.begin, range.end - range.begin);
}

}  // namespace bankscope
