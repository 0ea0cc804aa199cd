#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// Fills the outline, and unless the script or its settings are broken runs one block and fills the trace.
void runBlock(const Parsed& parsed);

}  // namespace bankscope::script
