#pragma once

#include "figure/canvas.h"
#include "figure/views/highlighting.h"

namespace bankscope::views {

/// Below this height a cell holds no figures.
inline constexpr double lowestLabelled = 8;

double radiusFor(QSizeF cell);

/// The largest figures of which two fit a cell.
TextStyle digitStyleFor(QSizeF cell, bool bold = true);

/// The colour of a line or a label that belongs to a chip.
QColor inkOf(const Theme& theme, Tone tone);

/// The shape of one or more lanes, with their numbers as far as they fit. A conflict has a folded corner, and several
/// lanes lie on a second card. Returns whether it named every lane.
bool drawChip(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, LaneMask lanes);

/// The same for the second pass of a compare-and-swap, which is hollow. A legend gives no lanes.
bool drawSecondPass(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, LaneMask lanes);

/// The shape alone, as a legend shows it.
void drawBlankChip(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, bool stacked = false);

/// Hatches a cell that no access touches.
void drawPadding(Canvas& canvas, const QRectF& rect);

/// Around what is hovered or pointed at.
void drawRing(Canvas& canvas, const QRectF& rect, const QColor& colour, double width = 1.5);

}  // namespace bankscope::views
