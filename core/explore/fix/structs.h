#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "edit/tokens.h"

// A struct's definition and what relies on it, from tokens alone. A `type` may have a template's arguments.

namespace bankscope::fixing {

/// What stands between the braces of the struct of that name.
std::optional<Span> membersOf(const Tokens& tokens, std::string_view type);

/// The first `Type::function(`.
std::optional<int> functionOutside(const Tokens& tokens, std::string_view type);

/// Why a struct's layout may not change, as a clause: it may lay out global memory too, which the proof does not see.
std::optional<std::string> whyStructIsFixed(const Tokens& tokens, std::string_view type);

}  // namespace bankscope::fixing
