#pragma once

#include <QScreen>
#include <QWidget>
#include <algorithm>

namespace bankscope {

/// Presenting is laid out for 1280 × 720. A finer screen is no nearer to the back row, so all grows by this much.
inline double projectionZoom(const QWidget& widget) {
  const QSize screen = widget.screen()->size();
  return std::max(1.0, std::min(screen.width() / 1280.0, screen.height() / 720.0));
}

}  // namespace bankscope
