#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// Call this after the block has run. If neither a setting nor a launch gives the grid, it tries a larger grid and
/// another block, and adds a note where the count rests on that. `kernel` is null for a fragment.
void noteMissingGrid(const Parsed& parsed, const Function* kernel, const Settings& settings);

}  // namespace bankscope::script
