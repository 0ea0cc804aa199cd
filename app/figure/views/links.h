#pragma once

#include "figure/views/columns.h"

namespace bankscope::views {

/// A curve from each lane down to its banks. Those that are pointed at are strong, and lie on top.
void drawLinks(Canvas& canvas, const Scene& scene, const Highlighting& highlighting, const LaneStrip& lanes,
               const BankHeader& banks);

}  // namespace bankscope::views
