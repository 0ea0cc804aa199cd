#pragma once

#include "figure/export/content.h"

namespace bankscope {

/// The most frames of an animation. The values of any slider fit, and so do the wavefronts of any request.
inline constexpr int mostFrames = 256;

/// Does what `gatherFigure` does, and adds the steps: the values of the subject's variation if it has one, or else the
/// accesses of its timeline, or else the wavefronts of its request.
tl::expected<FigureContent, std::string> gatherAnimation(const FigureSource& source, const FigureSubject& wanted,
                                                         const std::stop_token& stop);

}  // namespace bankscope
