#include "figure/canvas.h"

#include <QCache>
#include <QGlyphRun>
#include <QPaintEngine>
#include <QPainterPath>
#include <cmath>

namespace bankscope {
namespace {

struct StampKey {
  int shape = 0;
  QSize size;
  QRgb colour = 0;
  double radius = 0;
  double width = 0;
  double zoom = 1;

  bool operator==(const StampKey&) const = default;
};

std::size_t qHash(const StampKey& key, std::size_t seed) {
  return qHashMulti(seed, key.shape, key.size.width(), key.size.height(), key.colour);
}

/// The height of a digit, in ems.
constexpr double digitHeight = 0.73;
/// Both limits are areas, in pixels.
constexpr int largestStamp = 1 << 16;
constexpr int stampCachePixels = 1 << 21;

void traceCorner(QPainter& painter, const QRectF& rect, const QColor& colour, double radius) {
  const double side = std::clamp(std::min(rect.width(), rect.height()) * 0.36, 4.0, 10.0);
  const double round = std::min(radius, side / 2);
  QPainterPath path({rect.right() - side, rect.top()});
  path.lineTo(rect.right() - round, rect.top());
  path.quadTo(rect.topRight(), {rect.right(), rect.top() + round});
  path.lineTo(rect.right(), rect.top() + std::min(side, rect.height()));
  path.closeSubpath();
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawPath(path);
}

void traceHatch(QPainter& painter, const QRectF& rect, const QColor& colour) {
  constexpr int spacing = 5;
  QPainterPath path;
  for (int reach = spacing / 2 + 1; reach < rect.width() + rect.height(); reach += spacing) {
    const double across = std::min<double>(reach, rect.width());
    const double down = std::min<double>(reach, rect.height());
    path.moveTo(rect.left() + across, rect.top() + reach - across);
    path.lineTo(rect.left() + reach - down, rect.top() + down);
  }
  painter.strokePath(path, QPen(colour, 1, Qt::SolidLine, Qt::FlatCap));
}

}  // namespace

Canvas::Canvas(QPainter& painter, const Theme& theme, double scale)
    : painter_(painter), theme_(theme), raster_(painter.paintEngine()->type() == QPaintEngine::Raster) {
  painter_.save();
  painter_.scale(scale, scale);
  painter_.setRenderHint(QPainter::SmoothPixmapTransform, false);
  toPixels_ = painter_.deviceTransform();
  fromPixels_ = toPixels_.inverted();
  if (painter_.hasClipping()) clip_ = painter_.clipBoundingRect().adjusted(-4, -4, 4, 4);
}

Canvas::~Canvas() { painter_.restore(); }

void Canvas::setAntialiasing(bool on) {
  if (painter_.testRenderHint(QPainter::Antialiasing) != on) painter_.setRenderHint(QPainter::Antialiasing, on);
}

void Canvas::trace(QPainter& painter, Shape shape, const QRectF& rect, const QColor& colour, double radius,
                   double width) {
  const double inset = width / 2;
  painter.setRenderHint(QPainter::Antialiasing);
  switch (shape) {
    case Shape::Box:
      painter.setPen(Qt::NoPen);
      painter.setBrush(colour);
      painter.drawRoundedRect(rect, radius, radius);
      break;
    case Shape::Frame:
      painter.setPen(QPen(colour, width));
      painter.setBrush(Qt::NoBrush);
      painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), radius - inset, radius - inset);
      break;
    case Shape::Corner:
      traceCorner(painter, rect, colour, radius);
      break;
    case Shape::Hatch:
      traceHatch(painter, rect, colour);
      break;
  }
}

void Canvas::draw(Shape shape, const QRectF& rect, const QColor& colour, double radius, double width) {
  if (rect.isEmpty() || !shows(rect)) return;
  if (!raster_) {
    trace(painter_, shape, rect, colour, radius, width);
    return;
  }
  setAntialiasing(false);
  if (shape == Shape::Box && radius == 0) {
    painter_.fillRect(rect, colour);
    return;
  }
  const QRectF exact = toPixels_.mapRect(rect);
  const QRect pixels(exact.topLeft().toPoint(), exact.size().toSize().expandedTo({1, 1}));
  const QRectF snapped = fromPixels_.mapRect(QRectF(pixels));
  const qint64 area = qint64{pixels.width()} * pixels.height();
  if (area > largestStamp) {
    trace(painter_, shape, snapped, colour, radius, width);
    return;
  }

  static QCache<StampKey, QImage> stamps(stampCachePixels);
  const double zoom = toPixels_.m11();
  const StampKey key{static_cast<int>(shape), pixels.size(), colour.rgba(), radius, width, zoom};
  QImage* stamp = stamps.object(key);
  if (stamp == nullptr) {
    stamp = new QImage(pixels.size(), QImage::Format_ARGB32_Premultiplied);
    stamps.insert(key, stamp, area);
    stamp->fill(Qt::transparent);
    QPainter stamper(stamp);
    stamper.scale(zoom, zoom);
    trace(stamper, shape, {{}, QSizeF(pixels.size()) / zoom}, colour, radius, width);
  }
  painter_.drawImage(snapped, *stamp);
}

void Canvas::box(const QRectF& rect, const QColor& colour, double radius) { draw(Shape::Box, rect, colour, radius, 0); }

void Canvas::frame(const QRectF& rect, const QColor& colour, double radius, double width) {
  draw(Shape::Frame, rect, colour, radius, width);
}

void Canvas::corner(const QRectF& rect, const QColor& colour, double radius) {
  draw(Shape::Corner, rect, colour, radius, 0);
}

void Canvas::hatch(const QRectF& rect, const QColor& colour) { draw(Shape::Hatch, rect, colour, 0, 0); }

void Canvas::line(QPointF from, QPointF to, const QColor& colour, double width, Qt::PenStyle style) {
  setAntialiasing(true);
  painter_.setPen(QPen(colour, width, style, Qt::FlatCap));
  painter_.drawLine(from, to);
}

void Canvas::stroke(const QPainterPath& path, const QColor& colour, double width) {
  if (!shows(path.controlPointRect().adjusted(-width - 1, -width - 1, width + 1, width + 1))) return;
  setAntialiasing(true);
  painter_.strokePath(path, QPen(colour, width, Qt::SolidLine, Qt::FlatCap));
}

void Canvas::link(QPointF from, QPointF to, const QColor& colour, double width) {
  const double middle = (from.y() + to.y()) / 2;
  QPainterPath path(from);
  path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
  if (width > 1 || painter_.device()->devicePixelRatio() <= 1) {
    stroke(path, colour, width);
    return;
  }
  // On a dense screen, two hairlines side by side look the same and take Qt a twentieth of the time.
  constexpr double hairline = 0;
  const QPointF across = QPointF(to.x() < from.x() ? 0.4 : -0.4, 0.4) / toPixels_.m11();
  for (const QPointF shift : {across, -across}) stroke(path.translated(shift), colour, hairline);
}

void Canvas::mosaic(const QRectF& rect, const QImage& colours, const QRectF& window) {
  if (raster_) {
    painter_.save();
    setAntialiasing(false);
    painter_.setClipRect(window, Qt::IntersectClip);
    painter_.drawImage(rect, colours);
    painter_.restore();
    return;
  }
  const QSizeF cell(rect.width() / colours.width(), rect.height() / colours.height());
  for (int y = 0; y < colours.height(); ++y) {
    for (int x = 0; x < colours.width(); ++x) {
      const QRectF place(rect.topLeft() + QPointF(x * cell.width(), y * cell.height()), cell);
      if (qAlpha(colours.pixel(x, y)) != 0) box(place & window, colours.pixelColor(x, y));
    }
  }
}

void Canvas::text(const QRectF& rect, const QString& text, TextStyle style, const QColor& colour,
                  Qt::AlignmentFlag align) {
  // Text may be wider and taller than the rectangle that places it.
  const double middle = rect.center().y();
  const bool hidden = clip_ && (middle + style.pixels < clip_->top() || middle - style.pixels > clip_->bottom());
  if (text.isEmpty() || hidden) return;
  const ShapedText& line = shaped(text, style);
  const double pixels = std::max<double>(style.pixels, smallestText_);
  QPointF base(rect.left(), middle + pixels * digitHeight / 2);
  if (align == Qt::AlignHCenter) base.rx() += (rect.width() - line.width) / 2;
  if (align == Qt::AlignRight) base.rx() += rect.width() - line.width;

  if (painter_.pen().style() != Qt::SolidLine || painter_.pen().color() != colour) painter_.setPen(colour);
  if (pixels == style.pixels) {
    drawLineOfText(base, text, line);
    return;
  }
  const QTransform before = painter_.transform();
  painter_.translate(base);
  painter_.scale(1, pixels / style.pixels);
  drawLineOfText({}, text, line);
  painter_.setTransform(before);
}

void Canvas::drawLineOfText(QPointF base, const QString& text, const ShapedText& line) {
  if (raster_) {
    for (const QGlyphRun& run : line.glyphs) painter_.drawGlyphRun(base, run);
  } else {
    painter_.setFont(line.font);
    painter_.drawText(base, text);
  }
}

void Canvas::drawNumbers(std::span<const NumberAt> numbers, TextStyle style, const QColor& colour) {
  if (!raster_ || style.pixels < smallestText_) {
    for (const NumberAt& number : numbers)
      text({number.centre - QPointF(1, 1), QSizeF(2, 2)}, QString::number(number.value), style, colour);
    return;
  }
  if (numbers.empty()) return;
  QGlyphRun run = shaped(QStringLiteral("0123456789"), style).glyphs.front();
  const QList<quint32> digits = run.glyphIndexes();
  const double advance = widthOf(QStringLiteral("0"), style);
  QList<quint32> glyphs;
  QList<QPointF> places;
  for (const NumberAt& number : numbers) {
    const std::string decimal = std::to_string(number.value);
    QPointF place = number.centre + QPointF(-advance * decimal.size() / 2, style.pixels * digitHeight / 2);
    for (const char digit : decimal) {
      glyphs << digits[digit - '0'];
      places << place;
      place.rx() += advance;
    }
  }
  run.setGlyphIndexes(glyphs);
  run.setPositions(places);
  painter_.setPen(colour);
  painter_.drawGlyphRun({}, run);
}

}  // namespace bankscope
