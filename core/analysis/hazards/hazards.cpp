#include "analysis/hazards/hazards.h"

#include <set>

#include "analysis/hazards/race_message.h"
#include "analysis/hazards/races.h"
#include "analysis/hazards/unwritten.h"

namespace bankscope::hazards {

std::vector<Diagnostic> findHazards(const Trace& trace, const std::stop_token& stop) {
  std::vector<Diagnostic> found;
  // The load and the store of `a[i] += x` are two sites but one access. Sites with no location are each their own.
  const auto accessOf = [&](SiteId id) {
    const Location& location = trace.sites[id].location;
    return std::pair(location, location.file ? SiteId{0} : id);
  };
  std::set<std::pair<Location, SiteId>> reported;
  const auto add = [&](Hazard hazard) {
    if (!reported.insert(accessOf(hazard.site)).second) return;
    found.push_back({hazard.severity, hazard.code, std::move(hazard.message), trace.sites[hazard.site].location});
  };

  const Races races = findRaces(trace, stop);
  for (const Race& race : races.acrossWarps) add(hazardOf(trace, race));
  // The missing barrier is the news. What else looks wrong at those sites may well follow from it.
  for (const Race& race : races.acrossWarps) {
    for (const LaneAccess& access : {race.earlier, race.later})
      reported.insert(accessOf(trace.requests[access.request].site));
  }
  if (trace.launch.arch.capability >= Capability{7, 0}) {
    for (const Race& race : races.withinWarps) add(hazardOf(trace, race));
  }
  for (Hazard& note : findUnwrittenReads(trace)) add(std::move(note));
  return found;
}

}  // namespace bankscope::hazards
