#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "explore/fix/source.h"

namespace bankscope::fixing {

/// The likeliest first; or why there is none, as a clause.
using Rewrites = tl::expected<std::vector<Rewrite>, std::string>;

/// For a pad, a swap or a longer struct.
Rewrites rewriteDeclaration(const Source& source, std::size_t target, const Layout& layout);

/// For a skew or a swizzle. `used` is how much of a flat array its indices can reach.
Rewrites rewriteIndices(const Source& source, std::size_t target, const Layout& layout, std::uint32_t used);

/// Makes the steps that take the target for a flat array skip the pads of its rows. None if there is no such step.
Edits rewriteFlatSteps(const Source& source, std::size_t target, const Pad& pad);

/// Empties the macro that every index of a flat array goes through, so that it can be given another formula.
std::optional<Rewrite> emptyIndexMacro(const Source& source, std::size_t target);

}  // namespace bankscope::fixing
