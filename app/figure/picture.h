#pragma once

#include <QImage>
#include <QRectF>
#include <QString>
#include <functional>
#include <vector>

class QPainter;

namespace bankscope {

/// Anything that can be exported, or stand in a larger figure: a view, a plot, a whole figure. It owns its values.
struct Picture {
  QSizeF size;
  /// Draws from (0, 0) with no background, on any paint device. It must not rely on clipping, which SVG output lacks.
  std::function<void(QPainter&)> draw;
  /// What it shows, in plain sentences, for those who cannot see it.
  QString altText;
};

/// Stacks pictures from top to bottom, aligned left. An empty picture adds no gap.
Picture stacked(std::vector<Picture> pictures, double gap);

/// Places pictures from left to right, aligned at the top.
Picture sideBySide(std::vector<Picture> pictures, double gap);

Picture scaled(Picture picture, double factor);

/// The part of a picture within `rect`, which may reach past its edges to make a margin.
Picture framed(Picture picture, const QRectF& rect);

/// Renders the picture on a transparent background, with `scale` dots for each of its units.
QImage rasterized(const Picture& picture, double scale);

/// Returns the bounding box of what the picture really draws, in whole units.
QRectF drawnPartOf(const Picture& picture);

}  // namespace bankscope
