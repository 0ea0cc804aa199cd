#pragma once

#include <string>
#include <vector>

#include "explore/fix/target.h"

namespace bankscope::fixing {

/// A layout as users are told of it: its title, its index, and what CuTe and the copy engine call it.
LayoutChange changeFor(const Trace& trace, const Target& target, const Layout& layout);

/// For a target whose conflicts no layout removes.
std::string whyNothingHelps(const Analysis& analysis, const Target& target);

/// For a script with no conflict as compiled.
std::string whyNothingNeedsFixing(const Analysis& analysis);

std::string scopeOfProof(const Analysis& analysis, const std::vector<Fix>& fixes);

}  // namespace bankscope::fixing
