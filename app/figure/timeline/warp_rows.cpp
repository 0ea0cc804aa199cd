#include "figure/timeline/warp_rows.h"

#include <QPainterPath>
#include <cmath>

namespace bankscope {
namespace {

using Slot = TimelineAxis::Slot;

/// Columns that are narrower than this on average are drawn together, in strips of this width, unless they have only a
/// few bars.
constexpr double stripWidth = 3;
constexpr double mostThinBars = 8000;

/// What the warps do in one strip.
struct StripOfWarps {
  WarpMask active = 0;
  WarpMask conflicting = 0;
  WarpMask storing = 0;

  bool operator==(const StripOfWarps&) const = default;
};

/// Puts a bar's edges on whole pixels, so that equal bars look equal, and leaves it at least one pixel wide.
QRectF snappedBar(const QRectF& row, double start, double width) {
  return {std::round(start), row.top(), std::max(std::round(width), 1.0), row.height()};
}

}  // namespace

QRectF WarpRows::area() const {
  return {axis.left(), top, axis.right() - axis.left(), pitch * timeline.trace().launch.warps()};
}

QRectF WarpRows::rowOf(int warp) const {
  const double gap = pitch < 3 ? 0 : std::clamp(std::floor(pitch / 5), 1.0, 4.0);
  return {axis.left(), top + warp * pitch, axis.right() - axis.left(), pitch - gap};
}

QRectF WarpRows::barOf(RequestId request) const {
  return snappedBar(rowOf(timeline.trace().requests[request].warp),
                    axis.startOf(axis.slotOf(timeline.columnOf(request))),
                    axis.wavefrontWidth() * timeline.reading().costOf(request).wavefronts);
}

std::optional<RequestId> WarpRows::requestAt(QPointF point) const {
  if (!area().contains(point) || point.x() > axis.edgeBefore(axis.size())) return std::nullopt;
  const int warp = std::min(static_cast<int>((point.y() - top) / pitch), timeline.trace().launch.warps() - 1);
  const Slot under = axis.slotAt(point.x());
  const double reach = axis.edgeBefore(under + 1) - axis.edgeBefore(under) < stripWidth / 2 ? stripWidth / 2 : 0;
  std::optional<RequestId> best;
  for (Slot slot = axis.slotAt(point.x() - reach), last = axis.slotAt(point.x() + reach); slot <= last; ++slot) {
    const ColumnId column = axis.columnIn(slot);
    if ((timeline.columns()[column].warps >> warp & 1U) == 0) continue;
    const RequestId request = timeline.requestNear(column, warp);
    if (!best || timeline.reading().costOf(request).isWorseThan(timeline.reading().costOf(*best))) best = request;
  }
  return best;
}

std::span<const Slot> WarpRows::barriersInSight() const {
  const auto edgeOf = [&](Slot slot) { return axis.edgeBefore(slot); };
  return {std::ranges::lower_bound(axis.barriers(), axis.left(), {}, edgeOf),
          std::ranges::upper_bound(axis.barriers(), axis.right() + 1, {}, edgeOf)};
}

bool WarpRows::showsBarriers() const { return barriersInSight().size() * 6.0 <= area().width(); }

void WarpRows::draw(Canvas& canvas, RequestId chosen) const {
  const Theme& theme = canvas.theme();
  const auto after = std::ranges::upper_bound(axis.barriers(), axis.slotOf(timeline.columnOf(chosen)));
  const double from = axis.edgeBefore(after == axis.barriers().begin() ? 0 : *std::prev(after));
  const double to = axis.edgeBefore(after == axis.barriers().end() ? axis.size() : *after);
  for (int warp = 0; warp < timeline.trace().launch.warps(); ++warp) {
    const QRectF row = rowOf(warp);
    canvas.box(row, theme.idle);
    if (!axis.barriers().empty()) canvas.box(row & QRectF(from, row.top(), to - from, pitch), theme.neededWash);
  }
  drawNames(canvas, timeline.trace().requests[chosen].warp);

  const Slot first = axis.slotAt(axis.left());
  const Slot last = axis.slotAt(axis.right());
  const double inSight = last - first;
  if (inSight > area().width() ||
      (inSight * stripWidth > area().width() && inSight * timeline.trace().launch.warps() > mostThinBars)) {
    drawDense(canvas);
  } else {
    // Thin bars may overlap, and then those with conflicts must lie on top.
    for (const bool conflicting : {false, true}) {
      for (Slot slot = first; slot <= last; ++slot) {
        if ((timeline.columns()[axis.columnIn(slot)].conflictingWarps != 0) == conflicting) drawBars(canvas, slot);
      }
    }
  }
  if (!showsBarriers()) return;
  const std::span<const Slot> barriers = barriersInSight();
  // Dashes take long to draw, and many of them shimmer.
  const bool isDashed = barriers.size() <= 40;
  for (const Slot slot : barriers) {
    const double x = std::floor(axis.edgeBefore(slot));
    if (isDashed) {
      canvas.line({x + 0.5, top - 3}, {x + 0.5, area().bottom() + 1}, theme.text, 1, Qt::DashLine);
    } else {
      canvas.box({x, top - 3, 1, area().height() + 4}, theme.faint);
    }
  }
}

void WarpRows::drawNames(Canvas& canvas, int chosenWarp) const {
  const auto every = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(12 / pitch))));
  for (int warp = 0; warp < timeline.trace().launch.warps(); ++warp) {
    const bool chosen = warp == chosenWarp;
    if (!chosen && (warp % every != 0 || std::abs(warp - chosenWarp) * pitch < 12)) continue;
    const QRectF row = rowOf(warp);
    canvas.text({0, row.top(), axis.left() - 6, row.height()}, QStringLiteral("warp %1").arg(warp), {.pixels = 11},
                chosen ? canvas.theme().text : canvas.theme().muted, Qt::AlignRight);
  }
}

void WarpRows::drawStoreMark(Canvas& canvas, const QRectF& bar) const {
  const double height = std::clamp(std::round(pitch / 6), 1.0, 3.0);
  canvas.box({bar.left(), bar.bottom() - height, bar.width(), height}, canvas.theme().text);
}

void WarpRows::drawBars(Canvas& canvas, Slot slot) const {
  const Theme& theme = canvas.theme();
  const double unit = axis.wavefrontWidth();
  const double radius = pitch >= 12 && unit >= 5 ? 2 : 0;
  const ColumnId column = axis.columnIn(slot);
  const double start = axis.startOf(slot);
  for (const RequestId request : timeline.requestsOf(column)) {
    const Cost& cost = timeline.reading().costOf(request);
    const QRectF row = rowOf(timeline.trace().requests[request].warp);
    const QRectF bar = snappedBar(row, start, unit * cost.wavefronts) & row;
    canvas.box(bar, cost.conflicts > 0 ? theme.conflict : theme.needed, radius);
    // A bar too short for both colours keeps that of its conflicts.
    if (cost.conflicts > 0 && unit * cost.wavefronts >= 2)
      canvas.box(snappedBar(row, start, unit * cost.freeWavefronts) & row, theme.needed, radius);
    if (timeline.columns()[column].writes) drawStoreMark(canvas, bar);
  }
}

void WarpRows::drawDense(Canvas& canvas) const {
  std::vector<StripOfWarps> strips(static_cast<std::size_t>(std::ceil(area().width() / stripWidth)));
  for (std::size_t i = 0; i < strips.size(); ++i) {
    const double x = axis.left() + i * stripWidth;
    for (Slot slot = axis.slotAt(x), last = axis.slotAt(x + stripWidth); slot <= last; ++slot) {
      const TimelineColumn& column = timeline.columns()[axis.columnIn(slot)];
      strips[i].active |= column.warps;
      strips[i].conflicting |= column.conflictingWarps;
      strips[i].storing |= column.writes ? column.warps : 0;
    }
  }
  for (std::size_t first = 0, end = 0; first < strips.size(); first = end) {
    const StripOfWarps& strip = strips[first];
    while (end < strips.size() && strips[end] == strip) ++end;
    for (const int warp : LanesOf(strip.active)) {
      const QRectF row = rowOf(warp);
      const QRectF bar = snappedBar(row, axis.left() + first * stripWidth, (end - first) * stripWidth) & row;
      canvas.box(bar, hasLane(strip.conflicting, warp) ? canvas.theme().conflict : canvas.theme().needed);
      if (hasLane(strip.storing, warp)) drawStoreMark(canvas, bar);
    }
  }
}

void WarpRows::drawRing(Canvas& canvas, RequestId request, const QColor& colour, double width) const {
  const QRectF bar = barOf(request) & area();
  if (bar.isEmpty()) return;
  const double out = std::ceil(width) + (pitch >= 12 ? 1 : 0);
  canvas.frame(bar.adjusted(-out, -out, out, out), colour, std::min(out + 2, pitch / 2 + 1), width);
}

void WarpRows::drawLink(Canvas& canvas, RequestId from, RequestId to, const QColor& colour, double width) const {
  const QRectF first = barOf(from);
  const QRectF second = barOf(to);
  if (first == second || std::max(first.right(), second.right()) < axis.left() ||
      std::min(first.left(), second.left()) > axis.right()) {
    return;
  }
  const auto inSight = [&](double x, double y) { return QPointF(std::clamp(x, axis.left(), axis.right()), y); };
  QPainterPath path;
  const bool areNeighbours = axis.slotOf(timeline.columnOf(from)) + 1 == axis.slotOf(timeline.columnOf(to));
  if (first.top() == second.top() && !areNeighbours) {
    // A line along the row would hide the bars between the two, so it swings below them.
    const QPointF start = inSight(first.center().x(), first.bottom() + 2);
    const QPointF end = inSight(std::min(second.center().x(), second.left() + 6), second.bottom() + 2);
    const QPointF dip(0, std::clamp(std::abs(end.x() - start.x()) / 4, 6.0, 14.0));
    path.moveTo(start);
    path.cubicTo(start + dip, end + dip, end);
  } else {
    const bool inOneColumn = first.left() == second.left();
    const QPointF start = inSight(first.right() + 2, first.center().y());
    const QPointF end = inSight(inOneColumn ? second.right() + 2 : second.left() - 2, second.center().y());
    const QPointF bend(inOneColumn ? 14 : std::abs(end.x() - start.x()) / 2, 0);
    path.moveTo(start);
    path.cubicTo(start + bend, inOneColumn ? end + bend : end - bend, end);
  }
  if (width > 1) canvas.stroke(path, canvas.theme().card, width + 2);
  canvas.stroke(path, colour, width);
}

}  // namespace bankscope
