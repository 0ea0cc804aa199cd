#pragma once

#include <functional>

#include <QSizeF>
#include <QString>

class QPainter;

namespace bankscope {

/// Anything that can be exported, or stand in a larger figure: a view, a plot, a whole figure. It owns its values.
struct Picture {
  QSizeF size;
  /// From (0, 0), with no background, on any paint device. SVG has no clipping, so it must not rely on any.
  std::function<void(QPainter&)> draw;
  /// What it shows, in plain sentences, for those who cannot see it.
  QString altText;
};

}  // namespace bankscope
