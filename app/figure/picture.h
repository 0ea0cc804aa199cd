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
  /// From (0, 0), with no background, on any paint device. SVG has no clipping, so it must not rely on any.
  std::function<void(QPainter&)> draw;
  /// What it shows, in plain sentences, for those who cannot see it.
  QString altText;
};

/// One under the other, flush left. Empty ones take no gap.
Picture stacked(std::vector<Picture> pictures, double gap);

/// Left to right, flush at the top.
Picture sideBySide(std::vector<Picture> pictures, double gap);

Picture scaled(Picture picture, double factor);

/// The part of a picture within `rect`, which may reach past its edges to make a margin.
Picture framed(Picture picture, const QRectF& rect);

/// With so many dots to a unit, on a transparent ground.
QImage rasterized(const Picture& picture, double scale);

/// The whole units that the picture draws on.
QRectF drawnPartOf(const Picture& picture);

}  // namespace bankscope
