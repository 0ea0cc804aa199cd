#pragma once

#include "explore/fix/target.h"

namespace bankscope::fixing {

/// A layout as users are told of it: its title, its index, and what CuTe and the copy engine call it.
LayoutChange changeFor(const Trace& trace, const Target& target, const Layout& layout);

}  // namespace bankscope::fixing
