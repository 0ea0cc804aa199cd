#pragma once

#include "figure/view.h"

namespace bankscope::views {

/// The part of an array's table that is in sight. Cells are given as (column, row).
class ArrayViewport {
 public:
  ArrayViewport() = default;
  /// Frames `wanted` within `room`, and is taller than that only to keep a warp's worth of rows `lowestRow` high.
  ArrayViewport(QSize table, const QRect& wanted, const QRectF& room, double lowestRow);

  void setCamera(const Camera& camera);

  QSize table() const { return table_; }
  QSizeF cell() const { return {camera_.cell, camera_.cell * aspect_}; }
  /// The room that the table's visible part takes.
  QRectF rect() const;
  /// The room that it may take when zoomed.
  const QRectF& room() const { return room_; }
  /// Wholly or partly in sight.
  QRect visible() const;
  /// Even if out of sight.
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
