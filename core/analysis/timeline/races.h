#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/report.h"

namespace bankscope {

/// A race that a report tells of, with the two requests that meet.
struct TimelineRace {
  /// They are the same if two lanes of one request meet.
  RequestId earlier = 0;
  RequestId later = 0;
  Address byte = 0;
  std::string message;
  /// It is false for two lanes of one warp, which need only a __syncwarp.
  bool needsBlockBarrier = true;
  /// Whether a barrier between the two is the cure. A wait for a copy or an atomic may be instead.
  bool needsBarrier = false;
  /// The line after which the barrier goes, and the first request that would follow it.
  std::optional<Location> barrierAfter;
  RequestId barrierBefore = 0;
  /// A barrier in a loop is passed in each round. These follow it in the interval's first rounds.
  std::vector<RequestId> alsoBefore;
};

bool isRaceDiagnostic(const Diagnostic& diagnostic);

/// Returns the races of the reading's report in its order, but those between warps first.
std::vector<TimelineRace> racesOf(const Reading& reading);

/// Finds a race as written again in a trace as compiled, by the warps and bytes of its requests.
std::optional<TimelineRace> sameRaceIn(const Trace& compiled, const Trace& written, TimelineRace race);

}  // namespace bankscope
