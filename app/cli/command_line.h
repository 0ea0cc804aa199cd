#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/console.h"
#include "io/window_call.h"

namespace bankscope::cli {

/// Runs the window until it closes, and gives the exit status.
using OpenWindow = std::function<int(const io::WindowCall&)>;

/// Runs the command that `arguments` begin with, or else opens the window. They do not include the program's name.
int runCommandLine(const std::vector<std::string>& arguments, const Console& console, const OpenWindow& openWindow);

}  // namespace bankscope::cli
