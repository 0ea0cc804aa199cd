#pragma once

#include <optional>
#include <vector>

#include "explore/fix/context.h"

namespace bankscope::fixing {

/// A kernel may reuse a static array through a cast, as an epilogue does with `float* c = (float*)operands`. This
/// treats each such pointer as an array carved from the target, and gives each its own layout. The
/// result must beat `rivals`, which give them all one layout.
std::optional<Fix> fixOfEachUse(const FixContext& context, const std::vector<Fix>& rivals);

}  // namespace bankscope::fixing
