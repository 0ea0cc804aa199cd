#pragma once

#include "edit/tokens.h"
#include "pipeline/analysis.h"

// The proof of a change to a constant, for a kernel that only the machine code shows. The compiler is free to order and
// to merge the accesses anew, so the two runs cannot be compared request by request.

namespace bankscope::fixing {

/// Whether one run would show all that the constant or number at this token does. It would not if anything that is
/// worked out from it stands in code that did not run, or wraps an index.
bool mayChange(const Tokens& tokens, int token, const Analysis& exact);

/// Whether two runs of machine code with data have the same launch, have each thread read what the same threads stored,
/// do the same in global memory, and whether the second has no new diagnostic.
bool doesTheSame(const Analysis& before, const Analysis& after);

}  // namespace bankscope::fixing
