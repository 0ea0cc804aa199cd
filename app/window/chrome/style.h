#pragma once

#include "figure/theme.h"

namespace bankscope {

/// How strongly a picture that is out of date shows.
inline constexpr double dimmedOpacity = 0.35;

/// Dresses every window, menu and dialog of the application.
void applyStyle(const Theme& theme);

}  // namespace bankscope
