#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "trace/trace.h"

// The parts of `findHazards`. races.cpp finds races, race_message.cpp words them, unwritten.cpp finds reads of
// unwritten memory, and hazards.cpp defines the helpers that they share.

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

/// Two threads touch one byte with nothing to order them, and at least one of them writes. `earlier` and `later` follow
/// the order of the trace, which need not be the order of the program.
struct Race {
  LaneAccess earlier;
  LaneAccess later;
  Address byte = 0;
};

/// Only the first race of each pair of sites is kept.
struct Races {
  /// Races between two warps that no block barrier separates.
  std::vector<Race> acrossWarps;
  /// Races between two lanes of one warp that no warp barrier orders.
  std::vector<Race> withinWarps;
};

Races findRaces(const Trace& trace, const std::stop_token& stop);

/// Words a `race` error or a `warp-race` warning, and puts it at the access that the missing barrier should precede.
Hazard hazardOf(const Trace& trace, const Race& race);

/// Gives a note for each site that reads memory which nothing has written. Arrays that the script never stores to are
/// left out.
std::vector<Hazard> findUnwrittenReads(const Trace& trace);

}  // namespace bankscope::hazards
