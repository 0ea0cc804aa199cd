#include "edit/lines.h"

namespace bankscope {

std::string_view lineEndingOf(std::string_view text) {
  const std::string_view ending = textIn(text, {0, lineEndAt(text, 0), nextLineAt(text, 0)});
  return ending.empty() ? "\n" : ending;
}

bool isBlank(std::string_view text) { return trimmed(text).empty(); }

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
