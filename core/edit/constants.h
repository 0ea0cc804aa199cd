#pragma once

#include <cstdint>
#include <string_view>

#include "edit/text_edit.h"
#include "script/options.h"
#include "script/outline.h"

namespace bankscope {

/// Keeps the number's brackets, base and suffix. A formula is replaced by the number.
Edits setConstant(std::string_view text, const ConstantOutline& constant, std::int64_t value);

/// Gives a constant or macro this value where the script defines it, or else defines it near the top.
Edits define(std::string_view text, const Outline& outline, const Definition& definition);

/// Writes into the script what -D does: the same, but constants inside functions, structs and enums take the value too.
Edits adoptDefinition(std::string_view text, const Outline& outline, const Definition& definition);

/// Its `slider` setting, or else a range that suits its name and value. Either way it holds the value.
SliderRange sliderRangeOf(const ConstantOutline& constant);

}  // namespace bankscope
