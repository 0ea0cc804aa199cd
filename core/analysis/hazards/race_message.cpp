#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "analysis/hazards/finders.h"

namespace bankscope::hazards {
namespace {

/// The requests that one warp issued between the two block barriers around `request`.
std::span<const TracedRequest> turnAround(const Trace& trace, RequestId request) {
  const auto turnOf = [](const TracedRequest& each) { return std::pair(each.interval, each.warp); };
  const auto elsewhere = [&](const TracedRequest& each) { return turnOf(each) != turnOf(trace.requests[request]); };
  const auto at = trace.requests.begin() + request;
  return {std::find_if(std::reverse_iterator(at), trace.requests.rend(), elsewhere).base(),
          std::find_if(at, trace.requests.end(), elsewhere)};
}

/// A point in the program that different warps can be compared by: the nth request of a site since the barrier.
struct ProgramPoint {
  SiteId site = 0;
  std::ptrdiff_t round = 0;
};

ProgramPoint programPointOf(const Trace& trace, RequestId request) {
  const TracedRequest* at = &trace.requests[request];
  const std::span<const TracedRequest> before(turnAround(trace, request).data(), at);
  return {at->site, std::ranges::count(before, at->site, &TracedRequest::site)};
}

/// Returns the position at which a warp reaches that point. If the warp leaves the loop sooner, it is the position at
/// which it last passes the site.
std::optional<std::size_t> positionIn(std::span<const TracedRequest> turn, ProgramPoint point) {
  std::optional<std::size_t> position;
  for (std::size_t i = 0; i < turn.size() && point.round >= 0; ++i) {
    if (turn[i].site != point.site) continue;
    position = i;
    --point.round;
  }
  return position;
}

/// Whether the race's later access comes first in the program. The trace lists one warp after the other, which says
/// nothing about the order that the programmer meant.
bool isReversed(const Trace& trace, const Race& race) {
  const ProgramPoint a = programPointOf(trace, race.earlier.request);
  const ProgramPoint b = programPointOf(trace, race.later.request);
  for (const LaneAccess& access : {race.earlier, race.later}) {
    const std::span<const TracedRequest> turn = turnAround(trace, access.request);
    const auto first = positionIn(turn, a);
    const auto second = positionIn(turn, b);
    if (first && second) return *second < *first;
  }
  return b.site < a.site;
}

std::string_view verbOf(const Site& site) {
  switch (groupOf(site.op)) {
    case OpGroup::Load:
      return "reads";
    case OpGroup::Store:
      return "writes";
    case OpGroup::Atomic:
      break;
  }
  return "updates";
}

/// Whether no semicolon stands between the two. It is false if the source text is not available.
bool inOneStatement(const Sources& sources, const Location& a, const Location& b) {
  if (a.file != b.file || !a.bytes || !b.bytes) return false;
  const auto [begin, end] = std::minmax(a.bytes->begin, b.bytes->begin);
  return textIn(sources.files[*a.file].text, {*a.file, begin, end}).find(';') == std::string_view::npos;
}

std::string_view causeOf(const TracedRequest& a, const TracedRequest& b) {
  if (a.warp != b.warp) return "with no barrier between";
  if (a.warpInterval == b.warpInterval) return "and since compute capability 7.0 a warp need not run in lockstep";
  return "with nothing between that orders the two: a sync holds only the lanes that it names, and a shuffle or vote "
         "orders no write";
}

/// An instruction stands for the line of the user's own code that leads to it.
Location placeOf(const Trace& trace, const Site& site) {
  return site.pc ? trace.sources.inOwnCode(site.location) : site.location;
}

std::string cureFor(const Trace& trace, RequestId first, RequestId second, std::string_view barrier) {
  const Site& from = trace.siteOf(first);
  const Site& to = trace.siteOf(second);
  const Location fromPlace = placeOf(trace, from);
  const Location toPlace = placeOf(trace, to);
  const int fromLine = fromPlace.line;
  const int toLine = toPlace.line;
  const bool sameFile = fromPlace.file == toPlace.file;
  const bool sameLine = sameFile && fromLine == toLine;
  const bool sameRound = programPointOf(trace, first).round == programPointOf(trace, second).round;
  const bool sameAccess = &from == &to || (from.location.bytes && from.location == to.location);
  if (sameAccess && sameRound) return "let only one thread write it, or use an atomic";
  if (sameRound && groupOf(from.op) == OpGroup::Load && inOneStatement(trace.sources, from.location, to.location)) {
    return fmt::format("read into a variable, call {}, and write after that", barrier);
  }
  const bool inLoops = trace.requests[first].iteration.get() && trace.requests[second].iteration.get();
  if (inLoops && sameFile && fromLine > 0 && (toPlace < fromPlace || (sameLine && !sameRound))) {
    return fmt::format("put {} after line {}, before the loop's next round", barrier, fromLine);
  }
  if (sameLine || fromLine == 0 || toLine == 0) return fmt::format("put {} between the two", barrier);
  return fmt::format("put {} after {} and before line {}", barrier, lineNameOf(trace.sources, fromPlace, toPlace.file),
                     toLine);
}

}  // namespace

Hazard hazardOf(const Trace& trace, const Race& race) {
  const bool oneWarp = trace.requests[race.earlier.request].warp == trace.requests[race.later.request].warp;
  const bool reversed = !oneWarp && isReversed(trace, race);
  const LaneAccess first = reversed ? race.later : race.earlier;
  const LaneAccess second = reversed ? race.earlier : race.later;
  const Site& from = trace.siteOf(first.request);
  const Site& to = trace.siteOf(second.request);
  const std::string message = fmt::format(
      "{} {} {}, which {} of {} warp {} on {}, {}; {}", threadNameOf(trace, second), verbOf(to),
      elementNameOf(trace, second.request, race.byte), threadNameOf(trace, first), oneWarp ? "the same" : "another",
      verbOf(from), lineNameOf(trace.sources, placeOf(trace, from), placeOf(trace, to).file),
      causeOf(trace.requests[first.request], trace.requests[second.request]),
      cureFor(trace, first.request, second.request, oneWarp ? "__syncwarp()" : "__syncthreads()"));
  const SiteId site = trace.requests[second.request].site;
  if (oneWarp) return {site, Severity::Warning, DiagnosticCode::WarpRace, message};
  return {site, Severity::Error, DiagnosticCode::Race, message};
}

}  // namespace bankscope::hazards
