#include "analysis/timeline/races.h"

#include <algorithm>
#include <map>

#include "analysis/hazards/finders.h"
#include "analysis/timeline/program_order.h"
#include "model/pausing.h"

namespace bankscope {
namespace {

bool touchesByte(const Request& request, Address byte) {
  bool touches = false;
  for (const int lane : LanesOf(servedLanes(request)))
    touches |= byte - request.address[lane] < static_cast<Address>(request.bytes);
  return touches;
}

/// Returns the requests in which the warp of `like` does the same to that byte, between the same barriers.
std::vector<RequestId> requestsLike(const Trace& trace, const TracedRequest& like, OpGroup group, Address byte) {
  std::vector<RequestId> found;
  for (const TracedRequest& each : requestsInInterval(trace, like.interval)) {
    mayPauseInTightLoop();
    const Request& pattern = trace.patterns[each.pattern];
    if (each.warp == like.warp && groupOf(pattern.op) == group && touchesByte(pattern, byte))
      found.push_back(static_cast<RequestId>(&each - trace.requests.data()));
  }
  return found;
}

/// The compiler may have dropped or repeated such requests, so this takes the one that is as far along among them.
std::optional<RequestId> compiledRequestOf(const Trace& compiled, const Trace& written, RequestId request,
                                           Address byte) {
  const OpGroup group = groupOf(written.siteOf(request).op);
  const std::vector<RequestId> before = requestsLike(written, written.requests[request], group, byte);
  const std::vector<RequestId> after = requestsLike(compiled, written.requests[request], group, byte);
  if (before.empty() || after.empty()) return std::nullopt;
  const auto position = static_cast<std::size_t>(std::ranges::find(before, request) - before.begin());
  return after[std::min(position * after.size() / before.size(), after.size() - 1)];
}

/// Finds the first request as compiled of the statement that starts with `first`, whose accesses may have changed
/// places.
std::optional<RequestId> compiledStartOf(const Trace& compiled, const Trace& written, RequestId first) {
  const TracedRequest& start = written.requests[first];
  std::optional<RequestId> earliest;
  for (RequestId id = first; id < written.requests.size(); ++id) {
    mayPauseInTightLoop();
    const TracedRequest& request = written.requests[id];
    if (request.moment != start.moment || request.warp != start.warp || request.interval != start.interval) break;
    const Request& pattern = written.patternOf(id);
    const std::optional<RequestId> same =
        compiledRequestOf(compiled, written, id, pattern.address[lowestLane(pattern.active)]);
    if (same) earliest = std::min(earliest.value_or(*same), *same);
  }
  return earliest;
}

/// Sets where the barrier would be passed in the race's interval.
void placeBarrier(TimelineRace& race, const Trace& trace, PlaceId place) {
  constexpr std::size_t mostRounds = 32;
  const TracedRequest& later = trace.requests[race.later];
  std::map<MomentId, RequestId> firstAt;
  for (const TracedRequest& each : requestsInInterval(trace, later.interval))
    firstAt.try_emplace(each.moment, static_cast<RequestId>(&each - trace.requests.data()));
  for (MomentId visit = firstAt.begin()->first + 1; visit <= firstAt.rbegin()->first; ++visit) {
    if (trace.lockstep.moments[visit].place.get() != place) continue;
    const RequestId next = firstAt.lower_bound(visit)->second;
    if (visit <= later.moment) race.barrierBefore = next;
    if (race.alsoBefore.size() < mostRounds) race.alsoBefore.push_back(next);
  }
}

}  // namespace

bool isRaceDiagnostic(const Diagnostic& diagnostic) {
  return diagnostic.code == DiagnosticCode::Race || diagnostic.code == DiagnosticCode::WarpRace;
}

std::vector<TimelineRace> racesOf(const Reading& reading) {
  const Trace& trace = reading.trace;
  std::vector<std::string_view> reported;
  for (const Diagnostic& each : reading.report.diagnostics) {
    if (isRaceDiagnostic(each)) reported.push_back(each.message);
  }
  if (reported.empty()) return {};

  // A report keeps only its messages, so the search runs again, and its finds are known by their wording.
  const hazards::CopyLandings landings(trace);
  hazards::RaceLog log(trace);
  hazards::findCopyRaces(trace, landings, log, {});
  hazards::findRaces(trace, log, {});
  hazards::BarrierAdvisor advisor(trace, landings, log.races());
  std::vector<TimelineRace> races;
  for (const hazards::Race& race : log.races()) {
    const std::string message = hazards::hazardOf(trace, race, landings, advisor).message;
    if (std::erase(reported, message) == 0) continue;
    const hazards::Meeting& meeting = race.meetings.front();
    const bool isPlaced = message.find("; put __sync") != std::string::npos;
    TimelineRace found{.earlier = meeting.earlier.request,
                       .later = meeting.later.request,
                       .byte = meeting.byte,
                       .message = message,
                       .needsBlockBarrier = race.scope == hazards::RaceScope::Block,
                       .needsBarrier = isPlaced || message.find("must pass a __sync") != std::string::npos,
                       .barrierBefore = meeting.later.request};
    if (const BarrierPlace* place = isPlaced ? advisor.placeFor(race) : nullptr) {
      found.barrierAfter = place->location;
      placeBarrier(found, trace, static_cast<PlaceId>(place - trace.lockstep.places.data()));
    }
    races.push_back(std::move(found));
  }
  std::ranges::sort(races, {}, [&](const TimelineRace& race) {
    return std::ranges::find(reading.report.diagnostics, race.message, &Diagnostic::message);
  });
  std::ranges::stable_partition(races, &TimelineRace::needsBlockBarrier);
  return races;
}

std::optional<TimelineRace> sameRaceIn(const Trace& compiled, const Trace& written, TimelineRace race) {
  const std::optional<RequestId> earlier = compiledRequestOf(compiled, written, race.earlier, race.byte);
  const std::optional<RequestId> later = compiledRequestOf(compiled, written, race.later, race.byte);
  if (!earlier || !later) return std::nullopt;
  race.barrierBefore = compiledStartOf(compiled, written, race.barrierBefore).value_or(*later);
  // The compiler moves accesses from round to round, so no more is claimed than the race needs.
  race.alsoBefore.clear();
  race.earlier = *earlier;
  race.later = *later;
  return race;
}

}  // namespace bankscope
