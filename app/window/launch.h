#pragma once

#include "cli/command_line.h"

namespace bankscope {

/// Starts the application, opens the window, and gives the exit status once the last one has closed.
int runWindow(const cli::WindowCall& call);

}  // namespace bankscope
