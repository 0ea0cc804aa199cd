#pragma once

#include "figure/views/columns.h"
#include "figure/views/wavefront_rows.h"

namespace bankscope::views {

/// The height of the band above the lanes that marks their phases.
inline constexpr double spanHeight = 14;

/// Where the parts of the wavefronts view stand, from the top down. Its rows point into the scene.
struct WavefrontsLayout {
  /// Whether the phases are also marked above the lanes.
  bool spanned = false;
  /// A compact view has no strip of lanes.
  std::optional<LaneStrip> lanes;
  bool linked = false;
  BankHeader header;
  WavefrontRows rows;
};

/// Divides the height `room` among the lanes, the links and the rows, and exceeds it only if the rows would be too
/// small to see. Without `room`, the view is as tall as looks best.
WavefrontsLayout wavefrontsLayoutOf(const Scene& scene, const ViewOptions& options, const WarpColumns& columns,
                                    std::optional<double> room);

}  // namespace bankscope::views
