#pragma once

#include "figure/export/content.h"
#include "figure/export/options.h"

namespace bankscope {

/// The width at which the content looks best.
double usualWidth(const FigureContent& content, const FigureStyle& style);

/// Titles, script, views and plots as one picture of this width, without a margin. With `served`, a frame that shows
/// so many wavefronts.
Picture composeFigure(const FigureContent& content, const FigureStyle& style, double width,
                      std::optional<int> served = {});

}  // namespace bankscope
