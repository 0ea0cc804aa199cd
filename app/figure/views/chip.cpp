#include "figure/views/chip.h"

#include <QRegularExpression>

#include "figure/lanes.h"

namespace bankscope::views {
namespace {

constexpr int smallestDigits = 9;

struct ChipColours {
  QColor fill;
  QColor digits;
};

ChipColours coloursOf(const Theme& theme, ChipStyle chipStyle) {
  if (chipStyle.tone == Tone::Off) return {theme.card, theme.faint};
  ChipColours colours{theme.neutral, theme.onNeutral};
  if (chipStyle.tone == Tone::Needed) colours = {theme.needed, theme.onNeeded};
  if (chipStyle.tone == Tone::Conflict) colours = {theme.conflict, theme.onConflict};
  if (chipStyle.faded) colours = {blend(theme.card, colours.fill, 0.24), inkOf(theme, chipStyle.tone)};
  return colours;
}

/// The front card of a stack.
QRectF frontOf(const QRectF& rect) {
  const double shift = rect.height() >= 22 && rect.width() >= 20 ? 3 : 2;
  return rect.height() < 12 ? rect : rect.adjusted(0, shift, rect.width() < 19 ? 0 : -shift, 0);
}

/// Draws the list on several lines, breaking after a comma or a dash and on either side of an ellipsis.
bool drawStacked(Canvas& canvas, const QRectF& rect, const QString& list, const QColor& colour) {
  static const QRegularExpression breaks(QStringLiteral(",|(?<=[–…])|(?=…)"));
  const QStringList lines = list.split(breaks, Qt::SkipEmptyParts);
  for (TextStyle style{.pixels = 11, .bold = rect.width() >= 15}; style.pixels >= smallestDigits; --style.pixels) {
    const double leading = style.pixels + 1;
    // Size the text for two digits, so that all the chips of a row come out alike.
    const double width = widthOf(list.contains(u'–') ? "88–" : "88", style);
    if (width > rect.width() - 1 || lines.size() * leading > rect.height() + 1) continue;
    QRectF place = rect.translated(0, -leading * (lines.size() - 1) / 2);
    for (const QString& line : lines) {
      canvas.text(place, line, style, colour);
      place.translate(0, leading);
    }
    return true;
  }
  return false;
}

bool drawInLine(Canvas& canvas, const QRectF& rect, const QString& list, const QColor& colour) {
  for (TextStyle style = digitStyleFor(rect.size()); style.pixels >= smallestDigits; --style.pixels) {
    if (widthOf(list, style) > rect.width() - 1.5) continue;
    canvas.text(rect, list, style, colour);
    return true;
  }
  return false;
}

bool drawLaneList(Canvas& canvas, const QRectF& rect, LaneMask lanes, const QColor& colour) {
  constexpr double widestUpright = 36;
  const QString list = laneList(lanes);
  if (rect.width() <= widestUpright && drawStacked(canvas, rect, list, colour)) return true;
  if (drawInLine(canvas, rect, list, colour) || drawStacked(canvas, rect, list, colour)) return true;
  const TextStyle style{.pixels = std::min(10, digitStyleFor(rect.size()).pixels), .bold = rect.width() >= 20};
  const QString count = "×" + QString::number(laneCount(lanes));
  // Glyphs are a little narrower than the room that they take.
  canvas.text(rect, firstFitting({count, "…"}, style, rect.width() + 1), style, colour);
  return false;
}

}  // namespace

double radiusFor(QSizeF cell) { return std::clamp(std::floor(std::min(cell.width(), cell.height()) / 5), 1.0, 5.0); }

TextStyle digitStyleFor(QSizeF cell, bool bold) {
  const double fitting = std::min({cell.width() * 0.42 + 3.5, cell.height() * 0.36 + 6, cell.height() * 0.2 + 8.2});
  return {.pixels = std::clamp(static_cast<int>(fitting), smallestDigits, 13), .bold = bold && cell.width() >= 14.5};
}

QColor inkOf(const Theme& theme, Tone tone) {
  if (tone == Tone::Needed) return theme.neededText;
  return tone == Tone::Conflict ? theme.conflictText : theme.muted;
}

void drawBlankChip(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, bool stacked) {
  const Theme& theme = canvas.theme();
  const QColor fill = coloursOf(theme, chipStyle).fill;
  const QRectF front = stacked ? frontOf(rect) : rect;
  const double radius = radiusFor(front.size());
  if (chipStyle.tone == Tone::Off) {
    canvas.frame(rect, theme.border, radius);
  } else {
    if (front != rect)
      canvas.box({{rect.right() - front.width(), rect.top()}, front.size()}, blend(theme.card, fill, 0.45), radius);
    canvas.box(front, fill, radius);
  }
  if (chipStyle.tone == Tone::Conflict && rect.height() >= 4 && rect.width() >= 8) {
    // The folded corner is smaller where the digits reach into it.
    const double side = std::min(front.width(), stacked || front.width() < 20 ? 13.0 : 28.0);
    canvas.corner({front.right() - side, front.top(), side, front.height()},
                  chipStyle.faded ? blend(fill, theme.conflictMark, 0.35) : theme.conflictMark, radius);
  }
  if (chipStyle.ringed) drawRing(canvas, rect, theme.text);
}

bool drawChip(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, LaneMask lanes) {
  const bool several = laneCount(lanes) > 1;
  drawBlankChip(canvas, rect, chipStyle, several);
  if (rect.height() < lowestLabelled || rect.width() < 11) return false;
  const QColor colour = coloursOf(canvas.theme(), chipStyle).digits;
  if (several) return drawLaneList(canvas, frontOf(rect), lanes, colour);
  canvas.text(rect, QString::number(lowestLane(lanes)), digitStyleFor(rect.size(), chipStyle.tone != Tone::Off),
              colour);
  return true;
}

void drawBanksOnChip(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, LaneMask lanes, BankRun banks) {
  if (rect.width() < 11) return;
  const QRectF front = laneCount(lanes) > 1 ? frontOf(rect) : rect;
  const QColor colour = coloursOf(canvas.theme(), chipStyle).digits;
  const TextStyle style = digitStyleFor(front.size());
  const QString first = QString::number(banks.first);
  const QString all = banks.count > 1 ? first + u'–' + QString::number(banks.first + banks.count - 1) : first;
  canvas.text(front, widthOf(all, style) <= front.width() - 2 ? all : first, style, colour);
  // The room is that of the longest labels, so that all the chips of a request come out alike.
  const TextStyle laneStyle{.pixels = std::min(style.pixels, 10)};
  const double side = (front.width() - widthOf(banks.count > 1 ? "88–88" : "88", style)) / 2 - 8;
  if (side < widthOf("lane 88", laneStyle)) return;
  canvas.text(front.adjusted(4, 0, 0, 0), firstFitting({namedLanes(lanes)}, laneStyle, side), laneStyle, colour,
              Qt::AlignLeft);
}

bool drawSecondPass(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, LaneMask lanes) {
  const Theme& theme = canvas.theme();
  const QColor ink = inkOf(theme, chipStyle.tone);
  const double radius = radiusFor(rect.size());
  canvas.box(rect, blend(theme.card, ink, chipStyle.faded ? 0.1 : 0.3), radius);
  if (rect.height() < lowestLabelled + 3) return false;
  canvas.frame(rect, blend(theme.card, ink, chipStyle.faded ? 0.4 : 1), radius);
  canvas.text(rect, laneList(lanes), digitStyleFor(rect.size(), false), theme.text);
  return true;
}

void drawPadding(Canvas& canvas, const QRectF& rect) {
  canvas.hatch(rect, blend(canvas.theme().card, canvas.theme().faint, 0.75));
}

void drawRefetched(Canvas& canvas, const QRectF& rect) {
  canvas.frame(rect.adjusted(-2, -2, 2, 2), canvas.theme().text, radiusFor(rect.size()) + 1, 1.4);
}

void drawRing(Canvas& canvas, const QRectF& rect, const QColor& colour, double width) {
  const double out = rect.width() < 20 ? 1 : 2;
  canvas.frame(rect.adjusted(-out, -out, out, out), colour, radiusFor(rect.size()) + out, width);
}

}  // namespace bankscope::views
