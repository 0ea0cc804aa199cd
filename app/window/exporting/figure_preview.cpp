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
  connect(&timer_, &QTimer::timeout, this, [this] { showFrame((shown_ + 1) % frames_.size()); });
}

void FigurePreview::setPicture(const Picture& picture, std::vector<Frame> frames) {
  frames_ = frames.empty() ? std::vector<Frame>{{picture}} : std::move(frames);
  setAccessibleDescription(picture.altText);
  showFrame(0);
}

void FigurePreview::showFrame(std::size_t frame) {
  shown_ = frame;
  frames_.size() > 1 ? timer_.start(frames_[frame].time) : timer_.stop();
  update();
}

void FigurePreview::setMessage(const QString& message) {
  timer_.stop();
  frames_.clear();
  message_ = message;
  setAccessibleDescription(message);
  update();
}

void FigurePreview::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRect room = rect().adjusted(10, 10, -10, -10);
  if (frames_.empty()) {
    painter.drawText(room, Qt::AlignCenter | Qt::TextWordWrap, message_);
    return;
  }
  // A figure for a narrow column is enlarged, as a reader of the PDF would.
  constexpr double smallestShown = 520;
  const QSizeF size = frames_[shown_].picture.size;
  const double scale = std::min(
      {std::max(1.0, smallestShown / size.width()), room.width() / size.width(), room.height() / size.height()});
  QImage image = rasterized(frames_[shown_].picture, scale * devicePixelRatioF());
  image.setDevicePixelRatio(devicePixelRatioF());
  QRect place({}, image.deviceIndependentSize().toSize());
  place.moveCenter(room.center());
  painter.fillRect(place.adjusted(-1, -1, 1, 1),
                   blend(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.2));
  painter.fillRect(place, checkerboard(palette()));
  painter.drawImage(place.topLeft(), image);
}

}  // namespace bankscope
