#pragma once

#include "figure/export/figure.h"
#include "window/session.h"

namespace bankscope {

tl::expected<void, std::string> putOnClipboard(const Figure& figure);

/// Puts the present view on the clipboard at twice the screen's size, and says so in a notice.
void copyFigure(Session& session);

}  // namespace bankscope
