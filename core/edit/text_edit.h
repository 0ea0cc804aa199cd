#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trace/source.h"

namespace bankscope {

/// Replaces bytes `begin` to `end` of a text.
struct TextEdit {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string replacement;

  bool operator==(const TextEdit&) const = default;
};

/// Edits of one text. They do not overlap, and all their offsets refer to the text before any edit. The functions of
/// core/edit return them in rising order, so an editor applies them from last to first. The list is empty if nothing
/// would change.
using Edits = std::vector<TextEdit>;

inline TextEdit replacing(SourceRange range, std::string replacement) {
  return {range.begin, range.end, std::move(replacement)};
}
inline TextEdit inserting(std::uint32_t at, std::string text) { return {at, at, std::move(text)}; }

inline void append(Edits& edits, const Edits& more) { edits.insert(edits.end(), more.begin(), more.end()); }

/// Sorts the edits into rising order, and drops those that change nothing. Insertions at one place keep their order.
Edits tidied(std::string_view text, Edits edits);

std::string applyEdits(std::string_view text, const Edits& edits);

/// Where the byte at `offset` stands once the edits before it are made.
std::uint32_t positionAfter(const Edits& edits, std::uint32_t offset);

/// The one edit that turns `before` into `after`, as short as it can be without splitting a character.
Edits editsBetween(std::string_view before, std::string_view after);

/// Returns the line ending of the text's first line, or "\n" if that has none.
std::string_view lineEndingOf(std::string_view text);

bool isBlank(std::string_view text);

/// Returns where to insert a line that applies to the whole script: at the top, below any opening comment lines.
std::uint32_t topOf(std::string_view text);

/// Inserts whole lines, given with "\n" between them, in the text's own line endings. If `offset` is not at the
/// start of a line, the line is broken there.
TextEdit insertingLines(std::string_view text, std::uint32_t offset, std::string_view lines);

}  // namespace bankscope
