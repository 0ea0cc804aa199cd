#pragma once

#include "figure/export/content.h"
#include "figure/export/options.h"
#include "figure/picture.h"
#include "figure/view.h"

namespace bankscope {

/// The width at which the content looks best.
double usualWidth(const FigureContent& content, const FigureStyle& style);

/// Titles, script, views and plots as one picture of this width, without a margin. With `served`, a frame that shows
/// so many wavefronts.
Picture composeFigure(const FigureContent& content, const FigureStyle& style, double width,
                      std::optional<int> served = {});

/// Two scenes under their verdicts: side by side where the width allows it, else one above the other.
Picture comparisonPicture(const Scene& before, const Scene& after, ViewKind view, double width, const Theme& theme);

}  // namespace bankscope
