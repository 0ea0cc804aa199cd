#include "edit/text_edit.h"

#include <algorithm>

namespace bankscope {
namespace {

/// Whether the offset lies inside a UTF-8 character or a CRLF.
bool splitsCharacter(std::string_view text, std::size_t at) {
  if (at == 0 || at >= text.size()) return false;
  return isTrailByte(text[at]) || (text[at - 1] == '\r' && text[at] == '\n');
}

}  // namespace

Edits tidied(std::string_view text, Edits edits) {
  std::erase_if(
      edits, [&](const TextEdit& edit) { return text.substr(edit.begin, edit.end - edit.begin) == edit.replacement; });
  std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::pair(edit.begin, edit.end); });
  return edits;
}

std::string applyEdits(std::string_view text, const Edits& edits) {
  std::string result;
  std::size_t copied = 0;
  for (const TextEdit& edit : edits) {
    result.append(text.substr(copied, edit.begin - copied)).append(edit.replacement);
    copied = edit.end;
  }
  return result.append(text.substr(copied));
}

std::uint32_t positionAfter(const Edits& edits, std::uint32_t offset) {
  std::uint32_t position = offset;
  for (const TextEdit& edit : edits) {
    if (edit.end <= offset) position += edit.replacement.size() - (edit.end - edit.begin);
  }
  return position;
}

Edits editsBetween(std::string_view before, std::string_view after) {
  if (before == after) return {};
  std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
  while (splitsCharacter(before, head) || splitsCharacter(after, head)) --head;

  std::size_t tail = 0;
  const std::size_t longestTail = std::min(before.size(), after.size()) - head;
  while (tail < longestTail && before[before.size() - 1 - tail] == after[after.size() - 1 - tail]) ++tail;
  while (splitsCharacter(before, before.size() - tail) || splitsCharacter(after, after.size() - tail)) --tail;
  return {{static_cast<std::uint32_t>(head), static_cast<std::uint32_t>(before.size() - tail),
           std::string(after.substr(head, after.size() - tail - head))}};
}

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
