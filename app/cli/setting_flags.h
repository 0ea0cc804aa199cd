#pragma once

#include <vector>

#include "cli/flags.h"
#include "script/options.h"

namespace bankscope::cli {

/// Declares a flag for each of a script's settings, such as `--block 32,8` for `block(32, 8)`.
void declareSettings(Flags& flags, std::vector<Setting>& settings);

/// Declares only the flags that choose the GPU and its bank mode.
void declareArchSettings(Flags& flags, std::vector<Setting>& settings);

}  // namespace bankscope::cli
