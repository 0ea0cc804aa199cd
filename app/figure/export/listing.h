#pragma once

#include <string_view>

#include "figure/picture.h"
#include "figure/scene.h"
#include "figure/theme.h"

namespace bankscope {

/// Draws the access as the script spells it and which of its requests this is, followed by a label for `change`.
Picture accessPicture(const Scene& scene, std::string_view change, double width, const Theme& theme);

/// Draws the script with line numbers and one line marked. A long script is cut to the lines around that one.
Picture listingPicture(std::string_view script, int markedLine, double width, const Theme& theme);

}  // namespace bankscope
