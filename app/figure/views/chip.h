#pragma once

#include "figure/canvas.h"
#include "figure/views/highlighting.h"

namespace bankscope::views {

/// A cell shorter than this has no room for digits.
inline constexpr double lowestLabelled = 8;

double radiusFor(QSizeF cell);

/// Returns the largest text style in which two digits fit in the cell.
TextStyle digitStyleFor(QSizeF cell, bool bold = true);

/// The colour of a line or a label that belongs to a chip.
QColor inkOf(const Theme& theme, Tone tone);

/// Draws a chip: the rounded box that stands for one or more lanes, with their numbers if they fit. A conflict has a
/// folded corner, and several lanes look like a stack of two cards. Returns whether every lane was named.
bool drawChip(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, LaneMask lanes);

/// Writes the numbers of its banks on a blank chip. The lanes are named beside them if there is room.
void drawBanksOnChip(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, LaneMask lanes, BankRun banks);

/// Draws the hollow chip for the second pass of a compare-and-swap. A legend passes 0 for `lanes`.
bool drawSecondPass(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, LaneMask lanes);

/// Draws a chip without numbers, as a legend shows it.
void drawBlankChip(Canvas& canvas, const QRectF& rect, ChipStyle chipStyle, bool stacked = false);

/// Hatches a cell that no access touches.
void drawPadding(Canvas& canvas, const QRectF& rect);

/// Outlines a sector of global memory that is fetched more than once.
void drawRefetched(Canvas& canvas, const QRectF& rect);

/// Draws the ring around something that is hovered or highlighted.
void drawRing(Canvas& canvas, const QRectF& rect, const QColor& colour, double width = 1.5);

}  // namespace bankscope::views
