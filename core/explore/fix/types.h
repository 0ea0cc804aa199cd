#pragma once

#include <cstdint>
#include <optional>

#include "edit/tokens.h"

namespace bankscope::fixing {

/// The size of a number or a vector that these tokens name, directly or through aliases. It is not known for a struct
/// or a template's parameter.
std::optional<std::uint32_t> bytesOfType(const Tokens& tokens, Span type);

}  // namespace bankscope::fixing
