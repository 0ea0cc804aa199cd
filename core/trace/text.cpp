#include "trace/text.h"

#include <algorithm>

namespace bankscope {

std::string_view withoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
}

std::optional<std::string> whyNotText(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "this file is in UTF-16; save it as UTF-8";
  if (bytes.find('\0') == std::string_view::npos) return std::nullopt;
  return "this file holds zero bytes, so it is binary or in UTF-16; it must be UTF-8 text";
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::uint32_t lineStartAt(std::string_view text, std::uint32_t offset) {
  const std::size_t previous = text.substr(0, offset).find_last_of("\r\n");
  return previous != std::string_view::npos ? previous + 1 : text.size() - withoutByteOrderMark(text).size();
}

std::uint32_t lineEndAt(std::string_view text, std::uint32_t offset) {
  // This is several times as fast as `find_first_of`, which searches its two characters anew for each byte.
  const auto isEnding = [](char c) { return c == '\r' || c == '\n'; };
  return std::find_if(text.begin() + std::min<std::size_t>(offset, text.size()), text.end(), isEnding) - text.begin();
}

std::uint32_t nextLineAt(std::string_view text, std::uint32_t offset) {
  const std::size_t end = lineEndAt(text, offset);
  return std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
}

std::string_view lineAt(std::string_view text, std::uint32_t offset) {
  const std::uint32_t start = lineStartAt(text, offset);
  return text.substr(start, lineEndAt(text, start) - start);
}

std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size())) lines.push_back(text.substr(0, nextLineAt(text, 0)));
  return lines;
}

LineColumn lineColumnAt(std::string_view text, std::uint32_t offset) {
  const std::string_view before = text.substr(0, offset);
  auto endings = std::ranges::count(before, '\n');
  for (std::size_t at = before.find('\r'); at != std::string_view::npos; at = before.find('\r', at + 1)) {
    if (!before.substr(at).starts_with("\r\n")) ++endings;
  }
  const std::size_t start = std::min<std::size_t>(lineStartAt(text, offset), before.size());
  return {static_cast<int>(endings) + 1, static_cast<int>(before.size() - start) + 1};
}

}  // namespace bankscope
