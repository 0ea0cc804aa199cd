#include "window/exporting/figure_preview.h"

#include <QPainter>

namespace bankscope {
namespace {

/// Returns the pattern that shows through where the figure is transparent.
QBrush checkerboard(const QPalette& palette) {
  constexpr int side = 8;
  const QColor base = palette.color(QPalette::Base);
  QImage tile(2 * side, 2 * side, QImage::Format_RGB32);
  tile.fill(base);
  QPainter painter(&tile);
  for (const int at : {0, side}) painter.fillRect(at, at, side, side, blend(base, palette.color(QPalette::Text), 0.08));
  return {tile};
}

}  // namespace

FigurePreview::FigurePreview() {
  setAccessibleName("Preview");
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void FigurePreview::setFigure(Figure figure) {
  figure_ = std::move(figure);
  setAccessibleDescription(figure_->picture().altText);
  update();
}

void FigurePreview::setMessage(const QString& message) {
  figure_.reset();
  message_ = message;
  setAccessibleDescription(message);
  update();
}

void FigurePreview::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRect room = rect().adjusted(10, 10, -10, -10);
  if (!figure_) {
    painter.drawText(room, Qt::AlignCenter | Qt::TextWordWrap, message_);
    return;
  }
  // A figure for a narrow column is enlarged, as a reader of the PDF would.
  constexpr double smallestShown = 520;
  const QSizeF size = figure_->picture().size;
  const double scale = std::min(
      {std::max(1.0, smallestShown / size.width()), room.width() / size.width(), room.height() / size.height()});
  QImage image = rasterized(figure_->picture(), scale * devicePixelRatioF());
  image.setDevicePixelRatio(devicePixelRatioF());
  QRect place({}, image.deviceIndependentSize().toSize());
  place.moveCenter(room.center());
  painter.fillRect(place.adjusted(-1, -1, 1, 1),
                   blend(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.2));
  painter.fillRect(place, checkerboard(palette()));
  painter.drawImage(place.topLeft(), image);
}

}  // namespace bankscope
