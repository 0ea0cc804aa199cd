#include "figure/picture.h"

#include <QPainter>
#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

namespace bankscope {
namespace {

Picture joined(std::vector<Picture> pictures, double gap, Qt::Orientation orientation) {
  std::erase_if(pictures, [](const Picture& each) { return each.size.isEmpty(); });
  Picture whole{.size = {0, 0}};
  std::vector<QPointF> places;
  QStringList sentences;
  for (const Picture& picture : pictures) {
    const double end = orientation == Qt::Vertical ? whole.size.height() : whole.size.width();
    const double start = places.empty() ? 0 : std::ceil(end + gap);
    places.push_back(orientation == Qt::Vertical ? QPointF(0, start) : QPointF(start, 0));
    whole.size = whole.size.expandedTo(picture.size + QSizeF(places.back().x(), places.back().y()));
    if (!picture.altText.isEmpty()) sentences << picture.altText;
  }
  whole.altText = sentences.join(u' ');
  whole.draw = [pictures = std::move(pictures), places = std::move(places)](QPainter& painter) {
    for (std::size_t i = 0; i < pictures.size(); ++i) {
      painter.save();
      painter.translate(places[i]);
      pictures[i].draw(painter);
      painter.restore();
    }
  };
  return whole;
}

Picture transformed(Picture picture, const QTransform& transform, QSizeF size) {
  picture.size = size;
  picture.draw = [draw = std::move(picture.draw), transform](QPainter& painter) {
    painter.save();
    painter.setTransform(transform, true);
    draw(painter);
    painter.restore();
  };
  return picture;
}

}  // namespace

Picture stacked(std::vector<Picture> pictures, double gap) { return joined(std::move(pictures), gap, Qt::Vertical); }

Picture sideBySide(std::vector<Picture> pictures, double gap) {
  return joined(std::move(pictures), gap, Qt::Horizontal);
}

Picture scaled(Picture picture, double factor) {
  const QSizeF size = picture.size * factor;
  return transformed(std::move(picture), QTransform::fromScale(factor, factor), size);
}

Picture framed(Picture picture, const QRectF& rect) {
  return transformed(std::move(picture), QTransform::fromTranslate(-rect.left(), -rect.top()), rect.size());
}

QImage rasterized(const Picture& picture, double scale) {
  QImage image((picture.size * scale).toSize(), QImage::Format_ARGB32_Premultiplied);
  image.fill(Qt::transparent);
  QPainter painter(&image);
  painter.scale(scale, scale);
  picture.draw(painter);
  return image;
}

QRectF drawnPartOf(const Picture& picture) {
  const QRect all = QRectF({}, picture.size).toAlignedRect();
  const QImage image = rasterized({all.size(), picture.draw}, 1);
  QRect drawn;
  for (int y = 0; y < image.height(); ++y) {
    const std::span line(reinterpret_cast<const QRgb*>(image.constScanLine(y)), image.width());
    const auto isDrawn = [](QRgb pixel) { return pixel != 0; };
    const auto first = std::ranges::find_if(line, isDrawn);
    if (first == line.end()) continue;
    const auto end = std::ranges::find_if(std::views::reverse(line), isDrawn).base();
    drawn |= QRect(static_cast<int>(first - line.begin()), y, static_cast<int>(end - first), 1);
  }
  return drawn.isNull() ? all : drawn;
}

}  // namespace bankscope
