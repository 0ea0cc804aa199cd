#include "io/terminal_text.h"

#include <algorithm>

#include "trace/text.h"

namespace bankscope::io {

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7F; }, '?');
  return result;
}

std::size_t widthOf(std::string_view text) { return text.size() - std::ranges::count_if(text, isTrailByte); }

std::size_t characterStart(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && isTrailByte(text[at])) --at;
  return at;
}

}  // namespace bankscope::io
