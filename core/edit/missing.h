#pragma once

#include <string_view>

#include "edit/text_edit.h"
#include "script/outline.h"

namespace bankscope {

/// Writes the answer, given in the form of `MissingOutline::suggestion`, where it cures what is missing.
Edits answerMissing(std::string_view text, const Outline& outline, const MissingOutline& missing,
                    std::string_view answer);

}  // namespace bankscope
