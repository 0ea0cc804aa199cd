#pragma once

#include <QPainter>
#include <optional>
#include <span>

#include "figure/text.h"
#include "figure/theme.h"

namespace bankscope {

struct NumberAt {
  QPointF centre;
  int value = 0;
};

/// The few shapes that figures are made of. Vector devices get real shapes and text. On pixels, boxes land on whole
/// pixels and are stamped from a cache, which is what lets a view with a thousand cells paint in a few milliseconds.
class Canvas {
 public:
  /// Leaves the painter as it found it.
  Canvas(QPainter& painter, const Theme& theme, double scale = 1);
  ~Canvas();
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  const Theme& theme() const { return theme_; }
  /// Smaller text is drawn this tall, and no wider than it was.
  void setSmallestText(double pixels) { smallestText_ = pixels; }
  /// False for what the painter's clip hides.
  bool shows(const QRectF& rect) const { return !clip_ || clip_->intersects(rect); }

  void box(const QRectF& rect, const QColor& colour, double radius = 0);
  /// A line just inside the rectangle.
  void frame(const QRectF& rect, const QColor& colour, double radius, double width = 1);
  /// Folds down the top right corner of a box.
  void corner(const QRectF& rect, const QColor& colour, double radius);
  void hatch(const QRectF& rect, const QColor& colour);
  void line(QPointF from, QPointF to, const QColor& colour, double width = 1, Qt::PenStyle style = Qt::SolidLine);
  void stroke(const QPainterPath& path, const QColor& colour, double width = 1);
  /// A curve that leaves one point downwards and reaches the other from above.
  void link(QPointF from, QPointF to, const QColor& colour, double width);
  /// Each pixel of `colours` as one cell of `rect`, as far as it is within `window`.
  void mosaic(const QRectF& rect, const QImage& colours, const QRectF& window);

  /// One line, its figures centred between top and bottom.
  void text(const QRectF& rect, const QString& text, TextStyle style, const QColor& colour,
            Qt::AlignmentFlag align = Qt::AlignHCenter);
  /// Numbers that are not negative, by the thousand.
  void drawNumbers(std::span<const NumberAt> numbers, TextStyle style, const QColor& colour);

 private:
  enum class Shape : std::uint8_t { Box, Frame, Corner, Hatch };

  static void trace(QPainter& painter, Shape shape, const QRectF& rect, const QColor& colour, double radius,
                    double width);
  void setAntialiasing(bool on);
  void drawLineOfText(QPointF base, const QString& text, const ShapedText& line);
  void draw(Shape shape, const QRectF& rect, const QColor& colour, double radius, double width);

  QPainter& painter_;
  const Theme& theme_;
  bool raster_;
  QTransform toPixels_;
  QTransform fromPixels_;
  std::optional<QRectF> clip_;
  double smallestText_ = 0;
};

}  // namespace bankscope
