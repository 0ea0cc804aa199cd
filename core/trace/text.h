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

/// Returns a diagnostic's message if the file is binary or in UTF-16.
std::optional<std::string> whyNotText(std::string_view bytes);

/// Whether the byte continues a UTF-8 character.
constexpr bool isTrailByte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

/// Strips spaces, tabs and line endings from both ends.
std::string_view trimmed(std::string_view text);

/// Returns where the line that holds `offset` starts. The first line starts after any byte-order mark.
std::uint32_t lineStartAt(std::string_view text, std::uint32_t offset);

/// Returns where the line's text ends and its line ending begins.
std::uint32_t lineEndAt(std::string_view text, std::uint32_t offset);

/// Returns where the next line starts, or the end of the text if there is no next line.
std::uint32_t nextLineAt(std::string_view text, std::uint32_t offset);

/// The line that holds `offset`, without its ending.
std::string_view lineAt(std::string_view text, std::uint32_t offset);

/// Splits a text into lines. Each keeps its ending, so that together they are the whole text.
std::vector<std::string_view> linesOf(std::string_view text);

/// Both start at 1, and a column counts bytes. A byte-order mark takes no column.
struct LineColumn {
  int line = 1;
  int column = 1;

  auto operator<=>(const LineColumn&) const = default;
};

LineColumn lineColumnAt(std::string_view text, std::uint32_t offset);

}  // namespace bankscope
