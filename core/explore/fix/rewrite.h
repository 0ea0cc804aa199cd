#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "explore/fix/context.h"

namespace bankscope::fixing {

/// One way to write a layout into the text. Only a run can tell whether it is right.
struct Rewrite {
  Edits edits;
  /// The constant that it changes, as it then reads: "PAD = 1".
  std::string constant;
};

/// The likeliest first; or why there is none, as a clause.
using Rewrites = tl::expected<std::vector<Rewrite>, std::string>;

// rewrite_declaration.cpp

/// For a pad, a swap or a longer struct.
Rewrites rewriteDeclaration(const FixContext& context, const Layout& layout);

// rewrite_indices.cpp

/// For a skew or a swizzle. `used` is how far the last dimension's indices can reach.
Rewrites rewriteIndices(const FixContext& context, const Layout& layout, std::uint32_t used);

/// Empties the macro that every index of a flat array goes through, so that it can be given another formula.
std::optional<Rewrite> emptyIndexMacro(const FixContext& context);

// rewrite_constant.cpp

/// Whether nothing but shared extents and indices depends on what is declared there.
bool affectsOnlyLayout(const FixContext& context, int declaration);

/// Adds to a constant. None unless it is confined, since the proof sees nothing but shared memory.
std::optional<Rewrite> addingToConstant(const FixContext& context, int declaration, std::int64_t amount);

/// The same for the constant that ends a sum, such as the PAD of `32 + PAD`, if it is declared before that token.
std::optional<Rewrite> addingThroughConstant(const FixContext& context, Span expression, std::int64_t amount,
                                             int before);

}  // namespace bankscope::fixing
