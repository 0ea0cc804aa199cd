#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "edit/tokens.h"

// A struct's definition and what relies on it, from tokens alone. A `type` may have a template's arguments.

namespace bankscope::fixing {

/// What stands between the braces of the struct of that name.
std::optional<Span> membersOf(const Tokens& tokens, std::string_view type);

bool isUnion(const Tokens& tokens, Span members);

/// Finds the first `Type::function(`, which names a member function outside the struct.
std::optional<int> functionOutside(const Tokens& tokens, std::string_view type);

/// Says in a clause why a struct's layout must not change. The struct may also describe global memory, which the proof
/// does not see.
std::optional<std::string> whyStructIsFixed(const Tokens& tokens, std::string_view type);

}  // namespace bankscope::fixing
