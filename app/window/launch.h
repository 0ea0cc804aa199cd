#pragma once

#include "io/window_call.h"

namespace bankscope {

/// Starts the application, opens the window, and gives the exit status once the last one has closed.
int runWindow(const io::WindowCall& call);

}  // namespace bankscope
