#pragma once

#include "figure/canvas.h"
#include "figure/views/array_table.h"
#include "figure/views/array_viewport.h"

namespace bankscope::views {

/// The room that the scroll indicators take below the table and to its right.
inline constexpr double scrollMarkRoom = 7;

/// Returns the height that the rulers take above the table.
double rulersHeight(const ArrayTable& table);

/// Draws the array's name, its swizzle, and the numbers of the visible rows and columns.
void drawRulers(Canvas& canvas, const ArrayTable& table, const ArrayViewport& viewport, double viewWidth);

/// Draws indicators of which part of the table is visible, unless all of it is.
void drawScrollMarks(Canvas& canvas, const ArrayViewport& viewport, double viewWidth);

}  // namespace bankscope::views
