#pragma once

#include "figure/picture.h"
#include "figure/view.h"

namespace bankscope {

/// Two scenes under their verdicts: side by side where the width allows it, else one above the other.
Picture comparisonPicture(const Scene& before, const Scene& after, ViewKind view, double width, const Theme& theme);

}  // namespace bankscope
