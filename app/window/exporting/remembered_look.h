#pragma once

#include "cli/render/figure_call.h"

// The look and the size of the last export are kept for the next, since the figures of one paper should match.

namespace bankscope {

void rememberLook(const cli::FigureCall& call);

/// With what was remembered in place of its own look and size.
cli::FigureCall withRememberedLook(cli::FigureCall call);

}  // namespace bankscope
