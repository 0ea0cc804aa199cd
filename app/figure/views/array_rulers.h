#pragma once

#include "figure/canvas.h"
#include "figure/views/array_table.h"
#include "figure/views/array_viewport.h"

namespace bankscope::views {

/// What the scroll marks take, below the table and to its right.
inline constexpr double scrollMarkRoom = 7;

/// What the rulers take above the table.
double rulersHeight(const ArrayTable& table);

/// The array's name, its swizzle, and the numbers of the rows and columns in sight.
void drawRulers(Canvas& canvas, const ArrayTable& table, const ArrayViewport& viewport, double viewWidth);

/// Show which part of the table is in sight, unless all of it is.
void drawScrollMarks(Canvas& canvas, const ArrayViewport& viewport, double viewWidth);

}  // namespace bankscope::views
