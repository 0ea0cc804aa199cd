#pragma once

#include <string_view>

#include "figure/picture.h"
#include "figure/scene.h"
#include "figure/theme.h"

namespace bankscope {

/// One line: the access as the script spells it, and which of its requests this is; then what was changed.
Picture accessPicture(const Scene& scene, std::string_view change, double width, const Theme& theme);

/// The script with its line numbers and one line marked. Of a long one, the lines around that.
Picture listingPicture(std::string_view script, int markedLine, double width, const Theme& theme);

}  // namespace bankscope
