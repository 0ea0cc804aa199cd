#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "trace/source.h"

namespace bankscope::script {

/// Collects changes to the script's text that leave every line at its number. A range of another file is ignored.
class TextEditor {
 public:
  explicit TextEditor(std::string_view text) : text_(text) {}

  /// The line endings in the range are kept, after the replacement.
  void replace(SourceRange range, std::string replacement);
  void insertBefore(SourceRange range, std::string text) {
    replace({range.file, range.begin, range.begin}, std::move(text));
  }
  void insertAfter(SourceRange range, std::string text) {
    replace({range.file, range.end, range.end}, std::move(text));
  }

  /// Inserts before all else that has been inserted at that offset.
  void insertFirst(std::uint32_t offset, std::string text) {
    changes_.insert(changes_.begin(), {{offset, offset}, std::move(text)});
  }

  /// Removes a range, and returns its text with the changes so far, under a `#line` that keeps its number.
  std::string cut(SourceRange range);
  /// A directive that gives the text at this offset its own line's number again.
  std::string lineDirectiveAt(std::uint32_t offset) const;

  std::string result() const { return edited({0, static_cast<std::uint32_t>(text_.size())}); }

 private:
  struct Change {
    ByteRange range;
    std::string replacement;
  };

  std::string edited(ByteRange range) const;

  std::string_view text_;
  std::vector<Change> changes_;
};

}  // namespace bankscope::script
