#pragma once

#include "explore/fix/fix.h"

// The part of a fix's proof that concerns global memory, which the readers follow only if it has data.

namespace bankscope::fixing {

/// Gives every buffer without data random values, so that a run shows its global addresses and what it writes there.
Analyzer withRandomData(Analyzer analyzer, const Analysis& analysis);

/// Says in a clause how two runs with data differ in the global addresses that they use, or in the values that they are
/// known to write.
std::optional<std::string> changedGlobalMemory(const Trace& before, const Trace& after);

/// The trials of a script with data have compared all this already. For any other, this runs each fix once more.
void dropThoseThatChangeGlobalMemory(FixSearch& search, const Analysis& analysis, const Analyzer& analyzer,
                                     const std::stop_token& stop);

}  // namespace bankscope::fixing
