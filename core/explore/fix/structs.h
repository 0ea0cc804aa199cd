#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "edit/tokens.h"

// A struct's definition and what relies on it, from tokens alone. A `type` may have a template's arguments.

namespace bankscope::fixing {

/// What stands between the braces of the struct of that name.
std::optional<Span> membersOf(const Tokens& tokens, std::string_view type);

/// The way from a struct to a member that may lie in a nested one.
struct MemberPath {
  /// The declarations of the members, outermost first.
  std::vector<int> names;
  /// The outermost struct, and then those on the way that have a name.
  std::vector<std::string> types;
};

/// Follows members such as "load.items" from the struct of that name.
std::optional<MemberPath> pathOf(const Tokens& tokens, std::string_view type, std::string_view members);

bool isUnion(const Tokens& tokens, Span members);

/// Finds the first `Type::function(`, which names a member function outside the struct.
std::optional<int> functionOutside(const Tokens& tokens, std::string_view type);

/// Says in a clause why a struct's layout must not change. The struct may also describe global memory, which the proof
/// does not see.
std::optional<std::string> whyStructIsFixed(const Tokens& tokens, std::string_view type);

}  // namespace bankscope::fixing
