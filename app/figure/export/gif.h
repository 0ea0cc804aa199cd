#pragma once

#include <QByteArray>
#include <span>

#include "figure/export/animation.h"

namespace bankscope {

/// Says why frames of this size would be too much, if they would. It draws nothing.
std::optional<std::string> whyTooLargeForGif(std::span<const Frame> frames, double scale);

/// Encodes opaque frames of one size as a GIF that loops for ever. The comments stand before the first frame.
tl::expected<QByteArray, std::string> gifOf(std::span<const Frame> frames, double scale,
                                            const std::vector<std::string>& comments);

bool isGif(std::string_view bytes);

/// Returns the rest of the first comment that starts with `prefix`. No frame is decoded, so it must stand before them.
std::optional<std::string> gifCommentAfter(std::string_view prefix, std::string_view bytes);

}  // namespace bankscope
