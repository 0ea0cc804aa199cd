#pragma once

#include <QScreen>
#include <QWidget>
#include <algorithm>

#include "figure/theme.h"

namespace bankscope {

/// How strongly a picture that is out of date shows.
inline constexpr double dimmedOpacity = 0.35;

/// Dresses every window, menu and dialog of the application.
void applyStyle(const Theme& theme);

/// Presenting is laid out for 1280 × 720. A finer screen is no nearer to the back row, so all grows by this much.
inline double projectionZoom(const QWidget& widget) {
  const QSize screen = widget.screen()->size();
  return std::max(1.0, std::min(screen.width() / 1280.0, screen.height() / 720.0));
}

}  // namespace bankscope
