#pragma once

#include <vector>

#include "cli/flags.h"
#include "script/options.h"

namespace bankscope::cli {

/// Each of a script's settings as a flag: `--block 32,8` for `block(32, 8)`.
void declareSettings(Flags& flags, std::vector<Setting>& settings);

/// Only those that choose the GPU and its bank mode.
void declareArchSettings(Flags& flags, std::vector<Setting>& settings);

}  // namespace bankscope::cli
