#pragma once

#include "io/figure_call.h"

// The look and the size of the last export are kept for the next, since the figures of one paper should match.

namespace bankscope {

void rememberLook(const io::FigureCall& call);

/// With what was remembered in place of its own look and size.
io::FigureCall withRememberedLook(io::FigureCall call);

}  // namespace bankscope
