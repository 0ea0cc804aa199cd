#pragma once

#include "figure/theme.h"

namespace bankscope {

/// Dresses every window, menu and dialog of the application.
void applyStyle(const Theme& theme);

}  // namespace bankscope
