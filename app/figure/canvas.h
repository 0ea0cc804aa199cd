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

/// Draws the few shapes that figures are made of. Vector devices get real shapes and text. On raster devices, boxes are
/// snapped to whole pixels and copied from a cache, which lets a view with a thousand cells paint in a few
/// milliseconds.
class Canvas {
 public:
  /// The destructor restores the painter's state.
  Canvas(QPainter& painter, const Theme& theme, double scale = 1);
  ~Canvas();
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;

  const Theme& theme() const { return theme_; }
  /// Text smaller than this is stretched to this height, and keeps its width.
  void setSmallestText(double pixels) { smallestText_ = pixels; }
  /// Returns false if the rectangle lies wholly outside the painter's clip.
  bool shows(const QRectF& rect) const { return !clip_ || clip_->intersects(rect); }

  void box(const QRectF& rect, const QColor& colour, double radius = 0);
  /// Draws an outline just inside the rectangle.
  void frame(const QRectF& rect, const QColor& colour, double radius, double width = 1);
  /// Folds down the top right corner of a box.
  void corner(const QRectF& rect, const QColor& colour, double radius);
  void hatch(const QRectF& rect, const QColor& colour);
  void line(QPointF from, QPointF to, const QColor& colour, double width = 1, Qt::PenStyle style = Qt::SolidLine);
  void stroke(const QPainterPath& path, const QColor& colour, double width = 1);
  /// Draws a curve that leaves `from` downwards and reaches `to` from above.
  void link(QPointF from, QPointF to, const QColor& colour, double width);
  /// Divides `rect` into a cell for each pixel of `colours`, and fills the part that lies within `window`.
  void mosaic(const QRectF& rect, const QImage& colours, const QRectF& window);

  /// Draws one line of text, placed so that digits are centred vertically in the rectangle.
  void text(const QRectF& rect, const QString& text, TextStyle style, const QColor& colour,
            Qt::AlignmentFlag align = Qt::AlignHCenter);
  /// Draws non-negative numbers in one batch, which is fast enough for thousands of them.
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
