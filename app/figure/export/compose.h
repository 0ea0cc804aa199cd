#pragma once

#include "figure/export/content.h"
#include "figure/export/options.h"
#include "figure/picture.h"
#include "figure/view.h"

namespace bankscope {

/// The width at which the content looks best.
double usualWidth(const FigureContent& content, const FigureStyle& style);

/// Lays out the titles, script, views and plots as one picture of this width, without a margin. With `served`, it draws
/// the frame in which that many wavefronts have been served.
Picture composeFigure(const FigureContent& content, const FigureStyle& style, double width,
                      std::optional<int> served = {});

/// Lays out each step of an animation. A part of the figure gets the same height in all of them, so that nothing jumps.
std::vector<Picture> composeSteps(const FigureContent& content, const FigureStyle& style, double width);

/// Draws two scenes under their verdicts: side by side if the width allows it, and otherwise one above the other.
Picture comparisonPicture(const Scene& before, const Scene& after, ViewKind view, double width, const Theme& theme);

}  // namespace bankscope
