#pragma once

#include <stop_token>

#include "analysis/report.h"
#include "sass/run.h"

namespace bankscope {

/// What a few blocks of a grid show of all of them.
struct GridSurvey {
  /// The first block's run, with the footprints and the needs of all that were run.
  sass::KernelRun run;
  /// How many blocks have work to do. Those past the end of the data are left out.
  std::uint64_t busyBlocks = 1;
  /// The most that any of them touches.
  std::uint64_t dynamicBytes = 0;
  /// Why some block could not be followed to its end, if that is so.
  std::optional<std::string> stoppedBecause;
};

/// Runs the blocks at the corners of the grid. If the last ones along an axis leave a buffer alone, as they do past the
/// end of the data, it also finds the last that does not.
GridSurvey surveyGrid(const sass::Listing& listing, sass::KernelCall call, const std::stop_token& stop);

}  // namespace bankscope
