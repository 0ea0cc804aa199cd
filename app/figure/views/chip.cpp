#include "figure/views/chip.h"

namespace bankscope::views {
namespace {

constexpr int smallestFigures = 9;

struct ChipColours {
  QColor fill;
  QColor figures;
};

ChipColours coloursOf(const Theme& theme, Look look) {
  if (look.tone == Tone::Off) return {theme.card, theme.faint};
  ChipColours colours{theme.neutral, theme.onNeutral};
  if (look.tone == Tone::Needed) colours = {theme.needed, theme.onNeeded};
  if (look.tone == Tone::Conflict) colours = {theme.conflict, theme.onConflict};
  if (look.faded) colours = {blend(theme.card, colours.fill, 0.24), inkOf(theme, look.tone)};
  return colours;
}

/// The front card of a stack.
QRectF frontOf(const QRectF& rect) {
  const double shift = rect.height() >= 22 && rect.width() >= 20 ? 3 : 2;
  return rect.height() < 12 ? rect : rect.adjusted(0, shift, -shift, 0);
}

/// Cut where the two halves are most alike, after a comma or a dash, or before an ellipsis.
QStringList halved(const QString& list) {
  std::optional<qsizetype> best;
  for (qsizetype at = 1; at < list.size(); ++at) {
    const bool allowed = list[at - 1] == u',' || list[at - 1] == u'–' || list[at] == u'…';
    if (allowed && (!best || std::abs(2 * at - list.size()) <= std::abs(2 * *best - list.size()))) best = at;
  }
  return {list.left(best.value_or(0)), list.mid(best.value_or(0))};
}

bool drawLaneList(Canvas& canvas, const QRectF& rect, LaneMask lanes, const QColor& colour) {
  const QString list = laneList(lanes);
  const double room = rect.width() - 2;
  for (TextStyle style = figuresFor(rect.size()); style.pixels >= smallestFigures; --style.pixels) {
    if (widthOf(list, style) > room) continue;
    canvas.text(rect, list, style, colour);
    return true;
  }
  const QStringList halves = halved(list);
  for (TextStyle style{.pixels = 11, .bold = true}; style.pixels >= smallestFigures; --style.pixels) {
    const double leading = style.pixels;
    if (2 * leading > rect.height() || std::max(widthOf(halves[0], style), widthOf(halves[1], style)) > room) continue;
    canvas.text(rect.translated(0, -leading / 2), halves[0], style, colour);
    canvas.text(rect.translated(0, leading / 2), halves[1], style, colour);
    return true;
  }
  const TextStyle style{.pixels = std::min(10, figuresFor(rect.size()).pixels), .bold = true};
  canvas.text(rect, firstFitting({"×" + QString::number(laneCount(lanes)), "×"}, style, rect.width()), style, colour);
  return false;
}

}  // namespace

double radiusFor(QSizeF cell) { return std::clamp(std::floor(std::min(cell.width(), cell.height()) / 5), 1.0, 5.0); }

TextStyle figuresFor(QSizeF cell, bool bold) {
  const double byWidth = cell.width() * 0.44 + 2;
  const double byHeight = cell.height() * 0.36 + 6;
  return {.pixels = std::clamp(static_cast<int>(std::min({byWidth, byHeight, cell.height() * 0.2 + 8.2})),
                               smallestFigures, 13),
          .bold = bold && cell.width() >= 13};
}

QColor inkOf(const Theme& theme, Tone tone) {
  if (tone == Tone::Needed) return theme.neededText;
  return tone == Tone::Conflict ? theme.conflictText : theme.muted;
}

void drawBlankChip(Canvas& canvas, const QRectF& rect, Look look, bool stacked) {
  const Theme& theme = canvas.theme();
  const QColor fill = coloursOf(theme, look).fill;
  const QRectF front = stacked ? frontOf(rect) : rect;
  const double radius = radiusFor(front.size());
  if (look.tone == Tone::Off) {
    canvas.frame(rect, theme.border, radius);
  } else {
    if (front != rect) canvas.box({{rect.right() - front.width(), rect.top()}, front.size()}, blend(theme.card, fill, 0.45), radius);
    canvas.box(front, fill, radius);
  }
  if (look.tone == Tone::Conflict) {
    canvas.corner(front, look.faded ? blend(fill, theme.conflictMark, 0.35) : theme.conflictMark, radius);
  }
  if (look.ringed) drawRing(canvas, rect, theme.text);
}

bool drawChip(Canvas& canvas, const QRectF& rect, Look look, LaneMask lanes) {
  const bool several = laneCount(lanes) > 1;
  drawBlankChip(canvas, rect, look, several);
  if (rect.height() < lowestLabelled || rect.width() < 11) return false;
  const QColor colour = coloursOf(canvas.theme(), look).figures;
  if (several) return drawLaneList(canvas, frontOf(rect), lanes, colour);
  canvas.text(rect, QString::number(lowestLane(lanes)), figuresFor(rect.size(), look.tone != Tone::Off), colour);
  return true;
}

void drawRing(Canvas& canvas, const QRectF& rect, const QColor& colour, double width) {
  const double out = rect.width() < 20 ? 1 : 2;
  canvas.frame(rect.adjusted(-out, -out, out, out), colour, radiusFor(rect.size()) + out, width);
}

}  // namespace bankscope::views
