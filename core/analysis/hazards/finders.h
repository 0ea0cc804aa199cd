#pragma once

#include <algorithm>
#include <limits>
#include <stop_token>
#include <string>
#include <vector>

#include "analysis/hazards/barrier_advisor.h"
#include "analysis/hazards/copy_landings.h"
#include "analysis/hazards/race_log.h"
#include "trace/trace.h"

// The parts of `findHazards`. races.cpp and copy_races.cpp find races, race_message.cpp words them, unwritten.cpp finds
// reads of unwritten memory, and hazards.cpp defines the helpers that they share.

namespace bankscope::hazards {

/// A diagnostic, at a site.
struct Hazard {
  SiteId site = 0;
  Severity severity = Severity::Error;
  DiagnosticCode code = DiagnosticCode::Race;
  std::string message;
  std::optional<Repair> repair;
};

/// Whether a request's addresses are certain enough to prove a bug. Those of a bare index expression never are, because
/// it has no data to get wrong.
inline bool isCertain(const Trace& trace, const TracedRequest& request) {
  const Site& site = trace.sites[request.site];
  return !request.assumed && !site.faulty && !(site.array && trace.arrays[*site.array].implicit);
}

/// Returns the address just past the last byte of any array, and of any request that has no array. Whatever lies beyond
/// is out of bounds, which the reader reports.
Address endOfMemory(const Trace& trace);

/// "thread 33", or in a block of several dimensions "thread (1, 1)".
std::string threadNameOf(const Trace& trace, LaneAccess access);

/// Names the element at `byte` as the request's site would index it, or gives "byte 128" if the site has no array.
std::string elementNameOf(const Trace& trace, RequestId request, Address byte);

/// The span from the first byte that is touched to just past the last.
struct Footprint {
  Address begin = std::numeric_limits<Address>::max();
  /// Wider than an address, because `a[-1]` may end at 2^32.
  std::uint64_t end = 0;

  void include(const Footprint& other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  bool meets(const Footprint& other) const { return begin < other.end && other.begin < end; }
};

Footprint footprintOf(const Request& request);

/// Finds the accesses of two warps that no block barrier separates, and those of two lanes that no warp barrier orders.
void findRaces(const Trace& trace, RaceLog& log, const std::stop_token& stop);
/// Finds the accesses to bytes on which an asynchronous copy may not have landed yet.
void findCopyRaces(const Trace& trace, const CopyLandings& landings, RaceLog& log, const std::stop_token& stop);

/// Words a `race` error or a `warp-race` warning, and puts it at the access that the missing barrier should precede.
Hazard hazardOf(const Trace& trace, const Race& race, const CopyLandings& landings, BarrierAdvisor& advisor);

/// Gives a note for each site that reads memory which nothing has written. Arrays that the script never stores to are
/// left out.
std::vector<Hazard> findUnwrittenReads(const Trace& trace);

}  // namespace bankscope::hazards
