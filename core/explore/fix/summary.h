#pragma once

#include <string>
#include <vector>

#include "explore/fix/fix.h"

// The words that the window and the command both use for a fix.

namespace bankscope {

/// Joins the titles of the fix's changes.
std::string titleOf(const Fix& fix);

/// "1,056 → 64 wavefronts · no conflict left · 128 bytes more", with the count as written where that differs, the
/// floor where conflicts are left, and what it costs in requests, sectors, registers and blocks on a multiprocessor.
std::string gainOf(const FixFigures& before, const FixFigures& after);

/// Lists a swizzle's names, one a line, such as "CuTe: Swizzle<3,3,3> on ...". Other layouts have none.
std::vector<std::string> namesOf(const LayoutChange& change);

std::string textOf(const DroppedFix& fix);

/// Words the advice: its reason, and any layout to adopt by hand with what that should save.
std::string textOf(const Advice& advice, const FixFigures& before);

}  // namespace bankscope
