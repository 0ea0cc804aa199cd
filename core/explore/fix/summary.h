#pragma once

#include <string>
#include <vector>

#include "explore/fix/fix.h"

// The words that the window and the command both use for a fix.

namespace bankscope {

/// The titles of its changes.
std::string titleOf(const Fix& fix);

/// "1,056 → 64 wavefronts · no conflict left · 128 bytes more", with the count as written where that differs, the
/// floor where conflicts are left, and any change in the blocks on a multiprocessor.
std::string gainOf(const FixFigures& before, const FixFigures& after);

/// Each name that a swizzle has, a line each: "CuTe: Swizzle<3,3,3> on ...". None for other layouts.
std::vector<std::string> namesOf(const LayoutChange& change);

/// Its reason, and the layout to adopt by hand with what that should save.
std::string textOf(const Advice& advice, const FixFigures& before);

}  // namespace bankscope
