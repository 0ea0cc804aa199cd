#pragma once

#include <map>
#include <span>
#include <vector>

#include "analysis/hazards/copy_landings.h"
#include "analysis/hazards/race_log.h"

namespace bankscope::hazards {

/// Finds where a barrier cures a race. The threads must come to that place together every time that they come there at
/// all, and must pass it between the two accesses of each of the race's meetings.
class BarrierAdvisor {
 public:
  BarrierAdvisor(const Trace& trace, const CopyLandings& landings, std::span<const Race> races);

  /// Of all such places, the one that cures the most races, then the outermost, then the earliest. Null if there is
  /// none.
  const BarrierPlace* placeFor(const Race& race);

 private:
  /// The moments at whose start a barrier would part the two accesses of a meeting: `first` to `last`.
  struct Window {
    MomentId first = 0;
    MomentId last = 0;
  };

  Window windowOf(const Meeting& meeting) const;
  bool cures(PlaceId place, const Race& race) const;
  std::ptrdiff_t racesCuredBy(PlaceId place);

  const Trace& trace_;
  const CopyLandings& landings_;
  std::span<const Race> races_;
  /// For each place, the moments that begin there.
  std::vector<std::vector<MomentId>> visits_;
  std::map<PlaceId, std::ptrdiff_t> cured_;
};

/// Whether only blanks and a comment follow the place on its line.
bool endsItsLine(const Sources& sources, const BarrierPlace& place);

}  // namespace bankscope::hazards
