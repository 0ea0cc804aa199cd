#pragma once

#include "figure/view.h"

namespace bankscope::views {

/// Rows down to this height still have numbers, though not in every row.
inline constexpr double lowestNumberedRow = 5;

/// The part of an array's table that is in sight. Cells are given as (column, row).
class ArrayViewport {
 public:
  ArrayViewport() = default;
  /// Fits the `wanted` cells into `room`. It grows taller than that only to keep up to about a warp's worth of rows at
  /// least `lowestRow` high.
  ArrayViewport(QSize table, const QRect& wanted, const QRectF& room, double lowestRow);

  void setCamera(const Camera& camera);

  QSize table() const { return table_; }
  QSizeF cell() const { return {camera_.cell, camera_.cell * aspect_}; }
  /// The room that the table's visible part takes.
  QRectF rect() const;
  /// The most room that the table may take when it is zoomed in.
  const QRectF& room() const { return room_; }
  /// The cells that are wholly or partly visible.
  QRect visible() const;
  /// Returns where the cells are, even if that is outside the visible area.
  QRectF rectOf(const QRect& cells) const;
  std::optional<QPoint> cellAt(QPointF point) const;

  Camera zoomed(QPointF about, double factor) const;
  Camera panned(QPointF by) const;
  Camera showing(const QRect& cells) const;

 private:
  double limitedCell(double cell) const;
  Camera limited(Camera camera) const;

  QSize table_;
  QRectF room_;
  double aspect_ = 1;
  double firstCell_ = 1;
  Camera camera_{.cell = 1};
};

}  // namespace bankscope::views
