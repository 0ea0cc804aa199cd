#pragma once

#include <string>
#include <vector>

#include "explore/fix/target.h"

// What a search says beside its fixes, or in place of them. All are whole sentences.

namespace bankscope::fixing {

/// For a target whose conflicts no layout removes.
std::string whyNothingHelps(const Analysis& analysis, const Target& target);

/// For a script with no conflict as compiled.
std::string whyNothingNeedsFixing(const Analysis& analysis);

std::string scopeOfProof(const Analysis& analysis, const std::vector<Fix>& fixes);

}  // namespace bankscope::fixing
