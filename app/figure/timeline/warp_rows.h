#pragma once

#include "figure/canvas.h"
#include "figure/timeline/axis.h"

namespace bankscope {

/// The middle of the timeline: a row for each warp, with a bar for each request. It only borrows its parts.
struct WarpRows {
  const Timeline& timeline;
  const TimelineAxis& axis;
  double top = 0;
  double pitch = 0;

  QRectF area() const;
  QRectF rowOf(int warp) const;
  /// Returns where the request's bar is, even if that is out of sight.
  QRectF barOf(RequestId request) const;
  /// Where many bars share a few pixels, it returns the costliest.
  std::optional<RequestId> requestAt(QPointF point) const;
  /// It is false where the barriers in sight are so many that their lines would cover the bars.
  bool showsBarriers() const;

  /// Draws the rows with their names, bars and barriers. The interval around `chosen` is tinted.
  void draw(Canvas& canvas, RequestId chosen) const;
  void drawRing(Canvas& canvas, RequestId request, const QColor& colour, double width) const;
  /// Draws a curve from the end of one bar to the start of another.
  void drawLink(Canvas& canvas, RequestId from, RequestId to, const QColor& colour, double width) const;

 private:
  std::span<const TimelineAxis::Slot> barriersInSight() const;
  void drawNames(Canvas& canvas, int chosenWarp) const;
  void drawBars(Canvas& canvas, TimelineAxis::Slot slot) const;
  void drawDense(Canvas& canvas) const;
  void drawStoreMark(Canvas& canvas, const QRectF& bar) const;
};

}  // namespace bankscope
