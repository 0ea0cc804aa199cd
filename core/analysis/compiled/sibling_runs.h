#pragma once

#include <span>

#include "analysis/compiled/rewriter.h"
#include "analysis/compiled/stretch_tree.h"

// What follows from two neighbouring runs of accesses: the arms of a branch, or the rounds of a loop.

namespace bankscope::compiled {

/// Where both arms of a branch begin by loading one place, or end by storing to one, a single request serves both.
void joinArms(std::span<Access> accesses, const StretchTree& tree, Rewriter& rewriter);

/// Marks the last round of an unrolled loop where it is shorter than the one before.
void markLeftOvers(std::span<Access> accesses, const StretchTree& tree);

}  // namespace bankscope::compiled
