#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "explore/fix/context.h"

// Whether the indices that the proof does not cover stay within a row. Tokens cannot bound an index, so these look for
// the ways in which code leaves a row on purpose.

namespace bankscope::fixing {

/// How a row's length may be written: by one of these names, or as a number that is at least `least`.
struct RowLength {
  std::set<std::string_view> names;
  std::uint64_t least = 0;
};

/// Whether an expression adds whole rows, as `i * W + j` does and `i % W` does not.
bool stepsByRows(const Tokens& tokens, Span expression, const RowLength& length);

/// Says in a clause where a pointer into one row may go on into another, in a launch that was not analysed.
std::optional<std::string> whyRowsMayBeCrossed(const FixContext& context, const Target& target, const Uses& uses);

/// Says in a clause where another launch adds other amounts to an address that is kept as an integer.
std::optional<std::string> whyAddressMayMove(const Tokens& tokens, const Uses& uses);

/// Whether another launch may reach further along a row than this one did, as the index of a halo does.
bool mayReachFurther(const FixContext& context, const Target& target, const Uses& uses);

}  // namespace bankscope::fixing
