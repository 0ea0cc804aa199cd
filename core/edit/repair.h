#pragma once

#include <span>

#include "edit/text_edit.h"
#include "trace/diagnostic.h"

namespace bankscope {

/// Whether the two repairs do the same thing, though perhaps in different places.
bool areAlike(const Repair& one, const Repair& other);

/// Makes repairs that are alike, and whose places are all in this text. A spelling is mended wherever it stands, but
/// not in comments and strings, nor where the word is a member or has a declaration of its own.
Edits editsToRepair(std::string_view text, std::span<const Repair> repairs);

}  // namespace bankscope
