#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A file's bytes as lines and characters. A line ends in "\n", "\r\n" or a lone "\r", as it does for a compiler.

namespace bankscope {

inline constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

std::string_view withoutByteOrderMark(std::string_view text);

/// Why the bytes of a file are no text, if they are binary or in UTF-16, as a diagnostic's message.
std::optional<std::string> whyNotText(std::string_view bytes);

/// Any byte of a UTF-8 character but its first.
constexpr bool isTrailByte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// Without the spaces, tabs and line endings around it.
std::string_view trimmed(std::string_view text);

/// A byte-order mark stands before the first line.
std::uint32_t lineStartAt(std::string_view text, std::uint32_t offset);

/// Where the line's ending begins.
std::uint32_t lineEndAt(std::string_view text, std::uint32_t offset);

/// After the line's ending; the text's end for its last line.
std::uint32_t nextLineAt(std::string_view text, std::uint32_t offset);

/// The line that holds `offset`, without its ending.
std::string_view lineAt(std::string_view text, std::uint32_t offset);

/// Each with its ending, so that together they are the text.
std::vector<std::string_view> linesOf(std::string_view text);

/// Both start at 1, and a column counts bytes. A byte-order mark takes no column.
struct LineColumn {
  int line = 1;
  int column = 1;

  auto operator<=>(const LineColumn&) const = default;
};

LineColumn lineColumnAt(std::string_view text, std::uint32_t offset);

}  // namespace bankscope
