#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// Tells the allocator which static variables ptxas would give room to, once the block has run. Those are the ones that
/// any block could access: a variable in a branch that this block did not take counts, and one that only dead code
/// names does not.
void settleStaticVariables(const Parsed& parsed, const Function& kernel);

}  // namespace bankscope::script
