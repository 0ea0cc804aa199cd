#include "figure/views/array_viewport.h"

#include <algorithm>
#include <cmath>

namespace bankscope::views {
namespace {

constexpr QSizeF largestCell(56, 30);
constexpr QSizeF smallestLabelled(13, 10);
constexpr QSizeF usualCell(24, 18);
constexpr double smallestSide = 2;
constexpr double closestCell = 96;
constexpr int mostLegibleRows = 40;

/// Returns the size of a cell along one axis. It shows the whole table if the cells are then large enough for numbers,
/// and otherwise only the wanted cells.
double sideFor(double room, int all, int wanted, double labelled, double usual, double largest) {
  double side = std::min(room / all, largest);
  if (side < labelled) side = std::clamp(room / wanted, smallestSide, usual);
  return side >= 20 ? std::floor(side) : std::floor(side * 4) / 4;
}

}  // namespace

ArrayViewport::ArrayViewport(QSize table, const QRect& wanted, const QRectF& room, double lowestRow)
    : table_(table), room_(room) {
  const double width = sideFor(room.width(), table.width(), wanted.width(), smallestLabelled.width(), usualCell.width(),
                               largestCell.width());
  double height = sideFor(room.height(), table.height(), wanted.height(), smallestLabelled.height(), usualCell.height(),
                          largestCell.height());
  if (height < lowestRow && width >= smallestLabelled.width() && wanted.height() <= mostLegibleRows) {
    height = lowestRow;
    room_.setHeight(std::max(room.height(), wanted.height() * height));
  }
  height = std::min(height >= lowestNumberedRow ? std::floor(height) : height, std::max(width + 4, 14.0));
  aspect_ = height / width;
  firstCell_ = width;
  room_.setHeight(std::min<double>(std::floor(room_.height() / height + 1e-6), table.height()) * height);

  // Centre the wanted cells, unless they are visible from the table's first row or column.
  const auto originFor = [](int first, int count, double seen) {
    return first + count <= seen ? 0.0 : std::floor(first + std::min(0.0, (count - seen + 1) / 2));
  };
  setCamera({width,
             {originFor(wanted.left(), wanted.width(), room_.width() / width),
              originFor(wanted.top(), wanted.height(), room_.height() / height)}});
}

void ArrayViewport::setCamera(const Camera& camera) { camera_ = limited(camera); }

double ArrayViewport::limitedCell(double cell) const {
  const double whole = std::min(room_.width() / table_.width(), room_.height() / table_.height() / aspect_);
  return std::clamp(cell, std::min(std::max(whole, 1.0), firstCell_), closestCell);
}

Camera ArrayViewport::limited(Camera camera) const {
  camera.cell = limitedCell(camera.cell);
  const double lastColumn = std::max(0.0, table_.width() - room_.width() / camera.cell);
  const double lastRow = std::max(0.0, table_.height() - room_.height() / (camera.cell * aspect_));
  camera.origin = {std::clamp(camera.origin.x(), 0.0, lastColumn), std::clamp(camera.origin.y(), 0.0, lastRow)};
  return camera;
}

QRectF ArrayViewport::rectOf(const QRect& cells) const {
  const QSizeF size = cell();
  return {room_.left() + (cells.left() - camera_.origin.x()) * size.width(),
          room_.top() + (cells.top() - camera_.origin.y()) * size.height(), cells.width() * size.width(),
          cells.height() * size.height()};
}

QRectF ArrayViewport::rect() const { return rectOf({{}, table_}) & room_; }

QRect ArrayViewport::visible() const {
  const QRectF seen(camera_.origin, QSizeF(room_.width() / cell().width(), room_.height() / cell().height()));
  return seen.toAlignedRect() & QRect({}, table_);
}

std::optional<QPoint> ArrayViewport::cellAt(QPointF point) const {
  if (!rect().contains(point)) return std::nullopt;
  const QPointF offset = point - room_.topLeft();
  return QPoint(std::min(static_cast<int>(camera_.origin.x() + offset.x() / cell().width()), table_.width() - 1),
                std::min(static_cast<int>(camera_.origin.y() + offset.y() / cell().height()), table_.height() - 1));
}

Camera ArrayViewport::zoomed(QPointF about, double factor) const {
  const double width = limitedCell(camera_.cell * factor);
  const QPointF offset = about - room_.topLeft();
  const QPointF square(offset.x(), offset.y() / aspect_);
  return limited({width, camera_.origin + square / camera_.cell - square / width});
}

Camera ArrayViewport::panned(QPointF by) const {
  return limited({camera_.cell, camera_.origin - QPointF(by.x() / cell().width(), by.y() / cell().height())});
}

Camera ArrayViewport::showing(const QRect& cells) const {
  const QRectF place = rectOf(cells);
  return panned({std::max(room_.left() - place.left(), std::min(0.0, room_.right() - place.right())),
                 std::max(room_.top() - place.top(), std::min(0.0, room_.bottom() - place.bottom()))});
}

}  // namespace bankscope::views
