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
  /// The constant that it changes, if any, with its new value: "PAD = 1".
  std::string constant;
};

/// The rewrites to try, likeliest first, or a clause that says why there is none.
using Rewrites = tl::expected<std::vector<Rewrite>, std::string>;

inline constexpr const char* severalShapes =
    "other instances of the template, or other arms of an #if, may give it other extents";

// rewrite_declaration.cpp

/// Writes a pad, a swap or a longer struct into the script.
Rewrites rewriteDeclaration(const FixContext& context, const Layout& layout);

// rewrite_indices.cpp

/// Writes a skew or a swizzle into the script. `used` is how many elements of the last dimension the indices can reach.
Rewrites rewriteIndices(const FixContext& context, const Layout& layout, std::uint32_t used);

/// Empties the macro that every index of a flat array goes through, so that it can be given another formula.
std::optional<Rewrite> emptyIndexMacro(const FixContext& context);

// rewrite_constant.cpp

/// Whether only the extents and indices of shared arrays depend on the name that is declared at this token.
bool affectsOnlyLayout(const FixContext& context, int declaration);

/// Whether the length of a row may lose so many elements. It may not if the file gives its pad other values too.
bool canBeShortened(const FixContext& context, Span expression, std::int64_t by);

/// Adds to a constant. It refuses one that affects more than layout, since the proof sees only shared memory.
std::optional<Rewrite> addingToConstant(const FixContext& context, int declaration, std::int64_t amount);

/// Adds to the constant that ends a sum, such as the PAD of `32 + PAD`, if it is declared before the token `before`.
std::optional<Rewrite> addingThroughConstant(const FixContext& context, Span expression, std::int64_t amount,
                                             int before);

}  // namespace bankscope::fixing
