#pragma once

#include "script/handover/text_editor.h"
#include "script/setup/parsed.h"

namespace bankscope::script {

/// Makes -D mean to nvcc what it means here. It edits the constants and enumerators that -D overrides, removes the
/// script's own `#define` of such a name, and returns a `#define` for every other. What only a change to a header could
/// achieve is an error.
std::string applyDefinitions(const Parsed& parsed, std::span<const Definition> definitions, TextEditor& editor);

}  // namespace bankscope::script
