#pragma once

#include <string>
#include <vector>

#include "explore/fix/target.h"

namespace bankscope::fixing {

/// Describes a layout for the user: its title, its index expression, and its names in CuTe and the copy engine.
LayoutChange changeFor(const Trace& trace, const Target& target, const Layout& layout);

/// Says, in whole sentences, why no layout removes a target's conflicts.
std::string whyNothingHelps(const Analysis& analysis, const Target& target);

/// Says why a script that has no conflict as compiled gets no fix.
std::string whyNothingNeedsFixing(const Analysis& analysis);

/// Says what the proof of these fixes covers, and what the user must still see to.
std::string scopeOfProof(const Analysis& analysis, const std::vector<Fix>& fixes);

}  // namespace bankscope::fixing
