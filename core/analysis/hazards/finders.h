#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "trace/trace.h"

// What the searches for races and for unwritten reads share: which accesses they may go by, and how they name one.

namespace bankscope::hazards {

/// One lane of one request.
struct LaneAccess {
  RequestId request = 0;
  int lane = 0;
};

/// A diagnostic, at a site.
struct Hazard {
  SiteId site = 0;
  Severity severity = Severity::Error;
  DiagnosticCode code = DiagnosticCode::Race;
  std::string message;
};

/// Whether a request's addresses are certain enough to prove a bug. A bare index expression has no data to get wrong.
inline bool isCertain(const Trace& trace, const TracedRequest& request) {
  const Site& site = trace.sites[request.site];
  return !request.assumed && !site.faulty && !(site.array && trace.arrays[*site.array].implicit);
}

/// Just past the last byte of any array, and of any request that has no array. Whatever lies beyond is out of bounds,
/// and has its own error.
Address endOfMemory(const Trace& trace);

/// "thread 33", or in a block of several dimensions "thread (1, 1)".
std::string threadNameOf(const Trace& trace, LaneAccess access);

/// The element at `byte`, as the request's site would index it; "byte 128" if the site has no array.
std::string elementNameOf(const Trace& trace, RequestId request, Address byte);

/// Two threads at one byte with nothing to order them, of which at least one writes. In the trace's order.
struct Race {
  LaneAccess earlier;
  LaneAccess later;
  Address byte = 0;
};

/// The first clash of each pair of sites.
struct Races {
  /// Between two warps, with no block barrier between.
  std::vector<Race> acrossWarps;
  /// Between two lanes of a warp, with no barrier between that orders them.
  std::vector<Race> withinWarps;
};

Races findRaces(const Trace& trace, const std::stop_token& stop);

/// A `race` error or a `warp-race` warning, at the access before which the barrier belongs.
Hazard hazardOf(const Trace& trace, const Race& race);

/// A note for each site that reads what nothing has written, in an array that the script does store to.
std::vector<Hazard> findUnwrittenReads(const Trace& trace);

}  // namespace bankscope::hazards
