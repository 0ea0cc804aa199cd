#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "edit/text_edit.h"

namespace bankscope {

struct DiffLine {
  enum class Kind : std::uint8_t { Kept, Removed, Added };

  Kind kind = Kind::Kept;
  /// The line with its ending. It points into the text that it comes from.
  std::string_view text;
};

/// Lists every line of both texts, with as few as possible removed and added. It is fast only for texts that differ in
/// few lines.
std::vector<DiffLine> diffLines(std::string_view before, std::string_view after);

/// Returns one short edit for each line that differs.
Edits editsByLine(std::string_view before, std::string_view after);

/// Returns the diff as `diff -U 1` prints it and `patch` takes it. It is empty for equal texts.
std::string unifiedDiff(std::string_view name, std::string_view before, std::string_view after);

}  // namespace bankscope
