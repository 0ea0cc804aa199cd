#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explore/fix/context.h"

// Bytes that have several names: the members of a union, and the arrays that are carved from one allocation. One of
// them can get a layout of its own only if no data passes between it and the others.

namespace bankscope::fixing {

struct Overlap {
  /// The sites that touch the target's bytes and are not its own.
  std::vector<SiteId> visitors;
  /// Those among them that read what the target's sites wrote, or wrote what those read.
  std::set<SiteId> sharingData;
};

Overlap overlapOf(const Analysis& analysis, const Target& target);

/// Lists the declarations of the carved arrays that hold other data than the target.
std::set<int> separateArraysOf(const FixContext& context, const Target& target, const Overlap& overlap);

/// Says in a clause why data may pass between the target and another name for its bytes, in this launch or another.
std::optional<std::string> whyOverlapMatters(const FixContext& context, const Target& target, const Overlap& overlap,
                                             const Uses& uses);

/// Whether a carved target ends with a whole run of so many elements in every launch, as far as the start of the next
/// array tells. A swizzle exchanges elements within such runs.
bool endsWithWholeRun(const FixContext& context, std::uint32_t run);

}  // namespace bankscope::fixing
