#include "edit/lines.h"

#include <algorithm>

namespace bankscope {
namespace {

constexpr std::string_view blanks = " \t\r\n";

}  // namespace

std::string_view lineEndingOf(std::string_view text) {
  return text.substr(lineEndAt(text, 0)).starts_with("\r\n") ? "\r\n" : "\n";
}

std::uint32_t lineStartAt(std::string_view text, std::uint32_t offset) {
  const std::size_t previous = text.substr(0, offset).find_last_of("\r\n");
  if (previous != std::string_view::npos) return previous + 1;
  return text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
}

std::uint32_t lineEndAt(std::string_view text, std::uint32_t offset) {
  return std::min(text.find_first_of("\r\n", offset), text.size());
}

std::uint32_t nextLineAt(std::string_view text, std::uint32_t offset) {
  const std::size_t end = lineEndAt(text, offset);
  return std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
}

bool isBlank(std::string_view text) { return text.find_first_not_of(blanks) == std::string_view::npos; }

std::string_view trimmed(std::string_view text) {
  if (isBlank(text)) return {};
  text.remove_prefix(text.find_first_not_of(blanks));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::uint32_t topOf(std::string_view text) {
  std::uint32_t at = lineStartAt(text, 0);
  while (text.substr(at).starts_with("//") && lineEndAt(text, at) < text.size() &&
         text[lineEndAt(text, at) - 1] != '\\') {
    at = nextLineAt(text, at);
  }
  return at;
}

TextEdit insertingLines(std::string_view text, std::uint32_t offset, std::string_view lines) {
  const std::string_view ending = lineEndingOf(text);
  std::string inserted(offset == lineStartAt(text, offset) ? "" : ending);
  for (const char c : lines) inserted += c == '\n' ? ending : std::string_view(&c, 1);
  return inserting(offset, inserted.append(ending));
}

}  // namespace bankscope
