#pragma once

#include <QScreen>
#include <QWidget>
#include <algorithm>

#include "figure/theme.h"

namespace bankscope {

/// The opacity of a picture that is out of date.
inline constexpr double dimmedOpacity = 0.35;

/// Applies the theme to every window, menu and dialog of the application.
void applyStyle(const Theme& theme);

/// Presenting is laid out for 1280 × 720. A higher resolution does not bring the back row any closer, so everything is
/// scaled by this factor.
inline double projectionZoom(const QWidget& widget) {
  const QSize screen = widget.screen()->size();
  return std::max(1.0, std::min(screen.width() / 1280.0, screen.height() / 720.0));
}

}  // namespace bankscope
