#include "analysis/hazards/hazards.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "analysis/hazards/finders.h"
#include "model/pausing.h"

namespace bankscope::hazards {

Address endOfMemory(const Trace& trace) {
  constexpr std::uint64_t beyondAnyGpu = 1 << 20;
  std::uint64_t end = 0;
  for (const SharedArray& array : trace.arrays) end = std::max(end, std::uint64_t{array.base} + array.bytes);
  if (std::ranges::any_of(trace.sites, [](const Site& site) { return !site.array; })) {
    for (const TracedRequest& request : trace.requests) {
      mayPauseInTightLoop();
      if (trace.sites[request.site].array) continue;
      const Request& pattern = trace.patterns[request.pattern];
      end = std::max(end, std::uint64_t{std::ranges::max(pattern.address)} + pattern.bytes);
    }
  }
  return static_cast<Address>(std::min(end, beyondAnyGpu));
}

Footprint footprintOf(const Request& request) {
  if (servedLanes(request) == allLanes) {
    Address lowest = request.address[0];
    Address highest = lowest;
    for (const Address address : request.address) {
      lowest = std::min(lowest, address);
      highest = std::max(highest, address);
    }
    return {lowest, std::uint64_t{highest} + request.bytes};
  }
  Footprint footprint;
  for (const int lane : LanesOf(servedLanes(request))) {
    footprint.include({request.address[lane], std::uint64_t{request.address[lane]} + request.bytes});
  }
  return footprint;
}

std::string threadNameOf(const Trace& trace, LaneAccess access) {
  return threadName(trace.launch.block, trace.requests[access.request].warp * warpLanes + access.lane);
}

std::string elementNameOf(const Trace& trace, RequestId request, Address byte) {
  const std::optional<ArrayId> array = trace.siteOf(request).array;
  return array ? elementNameAt(trace.arrays[*array], byte) : fmt::format("byte {}", byte);
}

std::vector<Diagnostic> findHazards(const Trace& trace, const std::stop_token& stop) {
  std::vector<Diagnostic> found;
  if (!trace.hasAllBarriers) return found;
  // The load and the store of `a[i] += x` are two sites but one access. Each site with no location counts as an access
  // of its own.
  const auto accessOf = [&](SiteId id) {
    const Location& location = trace.sites[id].location;
    return std::pair(location, location.file ? SiteId{0} : id);
  };
  std::set<std::pair<Location, SiteId>> reported;
  const auto add = [&](Hazard hazard) {
    if (!reported.insert(accessOf(hazard.site)).second) return;
    found.push_back({hazard.severity, hazard.code, std::move(hazard.message), trace.sites[hazard.site].location,
                     std::move(hazard.repair)});
  };

  const CopyLandings landings(trace);
  RaceLog log(trace);
  findCopyRaces(trace, landings, log, stop);
  findRaces(trace, log, stop);
  BarrierAdvisor advisor(trace, landings, log.races());
  const auto racesOf = [&](RaceScope scope) {
    std::vector<const Race*> races;
    for (const Race& race : log.races()) {
      if (race.scope == scope) races.push_back(&race);
    }
    return races;
  };
  for (const Race* race : racesOf(RaceScope::Block)) add(hazardOf(trace, *race, landings, advisor));
  // A missing block barrier is the main finding. Other hazards at the same sites probably follow from it, so they are
  // not reported.
  for (const Race* race : racesOf(RaceScope::Block)) {
    for (const LaneAccess& access : {race->meetings.front().earlier, race->meetings.front().later})
      reported.insert(accessOf(trace.requests[access.request].site));
  }
  // The compiler leaves no trace of a __syncwarp where the warp is together anyway, and it widens loads over bytes that
  // nothing wrote. So in machine code neither of the other two hazards can be told from a correct program.
  if (trace.reader == Reader::MachineCode) return found;
  if (trace.launch.arch.capability >= Capability{7, 0}) {
    for (const Race* race : racesOf(RaceScope::Warp)) add(hazardOf(trace, *race, landings, advisor));
  }
  for (Hazard& note : findUnwrittenReads(trace)) add(std::move(note));
  return found;
}

}  // namespace bankscope::hazards
