#pragma once

#include <chrono>

#include "figure/export/content.h"
#include "figure/export/options.h"

namespace bankscope {

struct Frame {
  Picture picture;
  std::chrono::milliseconds time{};
};

/// Draws each of the content's steps under a track that shows how far it has come. All are of one size, with no margin.
/// The last stays longest, so that the loop has an end.
std::vector<Frame> framesOf(const FigureContent& content, const FigureStyle& style, double width,
                            std::optional<double> frameSeconds);

}  // namespace bankscope
