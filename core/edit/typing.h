#pragma once

#include <vector>

#include "edit/text_edit.h"

// The commands of a text editor that need no analysis.

namespace bankscope {

struct TextQuery {
  std::string text;
  /// Otherwise a letter of ASCII matches in either case.
  bool matchesCase = false;
  bool isWholeWord = false;
};

/// Finds the matches in rising order. They do not overlap, and an empty query has none.
std::vector<ByteRange> matchesOf(std::string_view text, const TextQuery& query);

/// Puts `// ` before the lines that the selection touches, or removes it if they all have it. Blank lines stay as they
/// are, and so does a line at whose very start the selection ends.
Edits toggleComment(std::string_view text, ByteRange selection);

}  // namespace bankscope
