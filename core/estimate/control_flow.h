#pragma once

#include <span>

#include "estimate/region_tree.h"
#include "estimate/rewriter.h"

// The passes that compare two adjacent runs of instructions: the arms of a branch, or the rounds of a loop.

namespace bankscope::estimate {

/// Where both arms of a branch begin by loading one place, or end by storing to one, a single request serves both.
void joinArms(std::span<Instruction> instructions, const RegionTree& tree, Rewriter& rewriter);

/// Marks the remainder of a partly unrolled loop, which shows as a last round that is shorter than the one before.
void markRemainders(std::span<Instruction> instructions, const RegionTree& tree);

}  // namespace bankscope::estimate
