#pragma once

#include <memory>

#include "io/window_call.h"

class QApplication;

namespace bankscope {

std::unique_ptr<QApplication> startApplication();

/// Opens the window, and returns the program's exit status. Each platform has its own.
int runWindow(const io::WindowCall& call);

}  // namespace bankscope
