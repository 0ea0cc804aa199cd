#include "trace/source.h"

#include <algorithm>

namespace bankscope {
namespace {

/// A line feed, unless the text has only carriage returns.
char lineEnd(std::string_view text) { return text.find('\n') == std::string_view::npos ? '\r' : '\n'; }

std::size_t lineStart(std::string_view text, std::uint32_t offset) {
  const std::size_t newline = text.substr(0, offset).rfind(lineEnd(text));
  if (newline != std::string_view::npos) return newline + 1;
  return text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
}

}  // namespace

LineColumn lineColumnAt(std::string_view text, std::uint32_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t start = std::min(lineStart(text, offset), before.size());
  return {static_cast<int>(std::ranges::count(before, lineEnd(text))) + 1, static_cast<int>(before.size() - start) + 1};
}

std::string_view lineAt(std::string_view text, std::uint32_t offset) {
  const std::string_view rest = text.substr(lineStart(text, offset));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

}  // namespace bankscope
