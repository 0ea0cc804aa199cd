#pragma once

#include "figure/views/columns.h"
#include "figure/views/wavefront_rows.h"

namespace bankscope::views {

/// Of the band above the lanes that marks their phases.
inline constexpr double spanHeight = 14;

/// Where the parts of the wavefronts view stand, from the top down. Its rows point into the scene.
struct WavefrontsLayout {
  /// The phases are marked above the lanes too.
  bool spanned = false;
  /// None in a compact view.
  std::optional<LaneStrip> lanes;
  bool linked = false;
  BankHeader header;
  WavefrontRows rows;
};

/// Shares `room` between the lanes, the links and the rows, and takes more only if the rows would be lost. Without
/// any, it is as tall as looks best.
WavefrontsLayout wavefrontsLayoutOf(const Scene& scene, const ViewOptions& options, const WarpColumns& columns,
                                    std::optional<double> room);

}  // namespace bankscope::views
