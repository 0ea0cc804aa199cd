#pragma once

#include <vector>

#include "estimate/region_tree.h"
#include "estimate/rewriter.h"

namespace bankscope::estimate {

/// An unrolled loop does the rounds that do not fill a pass apart from the others. Where the lanes of a warp have
/// different trip counts, as in the rows of a sparse matrix, that changes which of their rounds share a request.
///
/// It must be the last pass. It leaves alone what another has merged or removed, and what stands under a branch.
void regroupUnrolledRounds(std::vector<Instruction>& instructions, const RegionTree& tree, Rewriter& rewriter);

}  // namespace bankscope::estimate
