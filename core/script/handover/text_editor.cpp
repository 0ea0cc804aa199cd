#include "script/handover/text_editor.h"

#include <algorithm>

#include <fmt/format.h>

namespace bankscope::script {

void TextEditor::replace(SourceRange range, std::string replacement) {
  if (range.file != 0) return;
  replacement.append(std::max<std::size_t>(linesOf(textIn(text_, range)).size(), 1) - 1, '\n');
  changes_.push_back({{range.begin, range.end}, std::move(replacement)});
}

std::string TextEditor::cut(SourceRange range) {
  std::string text = lineDirectiveAt(range.begin) + edited({range.begin, range.end});
  std::erase_if(changes_,
                [&](const Change& each) { return each.range.begin >= range.begin && each.range.end <= range.end; });
  replace(range, "");
  return text;
}

std::string TextEditor::lineDirectiveAt(std::uint32_t offset) const {
  return fmt::format("\n#line {}\n", lineColumnAt(text_, offset).line);
}

std::string TextEditor::edited(ByteRange range) const {
  std::vector<Change> changes = changes_;
  std::ranges::stable_sort(changes, {}, &Change::range);
  std::string text;
  std::uint32_t done = range.begin;
  for (const auto& [changed, replacement] : changes) {
    if (changed.begin < done || changed.end > range.end) continue;
    text.append(text_.substr(done, changed.begin - done)).append(replacement);
    done = changed.end;
  }
  return text.append(text_.substr(done, range.end - done));
}

}  // namespace bankscope::script
