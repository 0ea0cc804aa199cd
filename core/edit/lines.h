#pragma once

#include <cstdint>
#include <string_view>

#include "edit/text_edit.h"

namespace bankscope {

/// That of the text's first line; "\n" if it has none.
std::string_view lineEndingOf(std::string_view text);

bool isBlank(std::string_view text);

/// Where a line that bears on the whole script belongs: at the top, below any comment lines that open it.
std::uint32_t topOf(std::string_view text);

/// Inserts whole lines, given with "\n" between them, in the text's own line endings. If `offset` is not at the
/// start of a line, the line is broken there.
TextEdit insertingLines(std::string_view text, std::uint32_t offset, std::string_view lines);

}  // namespace bankscope
