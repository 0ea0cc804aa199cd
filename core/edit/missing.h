#pragma once

#include <string_view>

#include "edit/text_edit.h"
#include "script/outline.h"

namespace bankscope {

/// Writes the user's answer into the script, where it supplies what is missing. The answer has the form of
/// `MissingOutline::suggestion`.
Edits answerMissing(std::string_view text, const Outline& outline, const MissingOutline& missing,
                    std::string_view answer);

}  // namespace bankscope
