#pragma once

#include <cstdint>
#include <string_view>

#include "edit/text_edit.h"
#include "script/options.h"
#include "script/outline.h"

namespace bankscope {

/// Gives a constant a new value. A plain number keeps its brackets, base and suffix, while a formula is replaced by the
/// number.
Edits setConstant(std::string_view text, const ConstantOutline& constant, std::int64_t value);

/// Gives a constant or macro this value where the script defines it, or else defines it near the top.
Edits define(std::string_view text, const Outline& outline, const Definition& definition);

/// Writes the effect of a -D flag into the script. It is like `define`, but constants inside functions, structs and
/// enums take the value too.
Edits adoptDefinition(std::string_view text, const Outline& outline, const Definition& definition);

/// Returns the range of the constant's `slider` setting, or else one that suits its name and value. Either is widened
/// to include the present value.
SliderRange sliderRangeOf(const ConstantOutline& constant);

}  // namespace bankscope
