#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "analysis/hazards/finders.h"
#include "trace/numbers.h"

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

/// Whether the later access comes first in the program, where their moments do not tell. The trace lists one warp after
/// the other, which says nothing about the order that the programmer meant.
bool isReversed(const Trace& trace, const Meeting& meeting) {
  const TracedRequest& earlier = trace.requests[meeting.earlier.request];
  const TracedRequest& later = trace.requests[meeting.later.request];
  if (earlier.warp == later.warp || earlier.interval != later.interval || earlier.moment != later.moment) return false;
  const ProgramPoint a = programPointOf(trace, meeting.earlier.request);
  const ProgramPoint b = programPointOf(trace, meeting.later.request);
  for (const LaneAccess& access : {meeting.earlier, meeting.later}) {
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

/// An instruction stands for the line of the user's own code that leads to it.
Location placeOf(const Trace& trace, const Location& location) {
  return trace.reader == Reader::MachineCode ? trace.sources.inOwnCode(location) : location;
}

/// Words one race, from its first meeting.
class RaceMessage {
 public:
  RaceMessage(const Trace& trace, const Race& race, const CopyLandings& landings, BarrierAdvisor& advisor)
      : trace_(trace), race_(race), advisor_(advisor), meeting_(race.meetings.front()) {
    if (isReversed(trace, meeting_)) std::swap(meeting_.earlier, meeting_.later);
    if (from().op == Op::CpAsync) landing_ = landings.landingOf(meeting_.earlier.request, meeting_.earlier.lane);
  }

  Hazard hazard() {
    const bool oneThread = first().warp == second().warp && meeting_.earlier.lane == meeting_.later.lane;
    const std::string other = oneThread ? "it"
                                        : fmt::format("{} of {} warp", threadNameOf(trace_, meeting_.earlier),
                                                      first().warp == second().warp ? "the same" : "another");
    const std::string message =
        fmt::format("{} {} {}, which {} {} on {}, {}", threadNameOf(trace_, meeting_.later), verbOf(to()),
                    elementNameOf(trace_, meeting_.later.request, meeting_.byte), other,
                    isAboutCopy() ? "copies asynchronously" : verbOf(from()), lineOf(from().location),
                    isAboutCopy() && !hasWaited() ? missingWait(oneThread) : fmt::format("{}; {}", cause(), cure()));
    if (race_.scope == RaceScope::Warp)
      return {second().site, Severity::Warning, DiagnosticCode::WarpRace, message, repair_};
    return {second().site, Severity::Error, DiagnosticCode::Race, message, repair_};
  }

 private:
  const TracedRequest& first() const { return trace_.requests[meeting_.earlier.request]; }
  const TracedRequest& second() const { return trace_.requests[meeting_.later.request]; }
  const Site& from() const { return trace_.sites[first().site]; }
  const Site& to() const { return trace_.sites[second().site]; }
  std::string_view barrier() const { return race_.scope == RaceScope::Warp ? "__syncwarp()" : "__syncthreads()"; }

  std::string lineOf(const Location& location) const {
    return lineNameOf(trace_.sources, placeOf(trace_, location), placeOf(trace_, to().location).file);
  }

  bool isAboutCopy() const { return from().op == Op::CpAsync && !meetsItself(); }

  /// Whether the wait for the copy comes before the other access in the program.
  bool hasWaited() const {
    if (landing_ == nullptr || landing_->interval > second().interval) return false;
    if (first().warp == second().warp) return landing_->position <= meeting_.later.request;
    if (trace_.reader != Reader::MachineCode) return landing_->moment <= second().moment;
    // The warps run the same code, so the accessing warp shows on which side of the wait its access lies.
    return std::ranges::any_of(trace_.copySyncs, [&](const CopySync& each) {
      return each.warp == second().warp && each.interval == second().interval && each.location == landing_->location &&
             each.position <= meeting_.later.request;
    });
  }

  /// Says why the copy is still in flight, from what its thread has run between the copy and the access.
  std::string missingWait(bool oneThread) const {
    const CopySync* wait = nullptr;
    bool isCommitted = false;
    bool wasCommitted = false;
    for (const CopySync& sync : trace_.copySyncs) {
      if (&sync == landing_ || sync.interval > second().interval) break;
      if (sync.warp != first().warp || !hasLane(sync.lanes, meeting_.earlier.lane) ||
          sync.position <= meeting_.earlier.request || sync.moment > second().moment) {
        continue;
      }
      isCommitted |= sync.kind == CopySync::Kind::Commit;
      if (sync.kind != CopySync::Kind::Wait) continue;
      wait = &sync;
      wasCommitted = isCommitted;
    }
    if (wait == nullptr) {
      return fmt::format("with no wait between{}; wait for the copy, as with cp.async.wait_all{}",
                         first().interval < second().interval ? ", and a barrier does not wait" : "",
                         oneThread ? "" : ", and pass a barrier after that");
    }
    if (!wasCommitted) {
      return fmt::format("and the wait on {} covers only committed copies; commit this one before that wait",
                         lineOf(wait->location));
    }
    return fmt::format(
        "and the wait on {} leaves that copy in flight, since it is in the latest {}; leave fewer groups",
        lineOf(wait->location), wait->groupsLeft == 1 ? "group" : counted(wait->groupsLeft, "group"));
  }

  std::string cause() const {
    if (isAboutCopy())
      return fmt::format("with no {} after the wait on {}", race_.scope == RaceScope::Warp ? "sync" : "barrier",
                         lineOf(landing_->location));
    if (race_.scope == RaceScope::Block) return "with no barrier between";
    if (first().warpInterval == second().warpInterval)
      return "and since compute capability 7.0 a warp need not run in lockstep";
    return "with nothing between that orders the two: a sync holds only the lanes that it names, and a shuffle or vote "
           "orders no write";
  }

  /// Whether the two accesses are reached at the same point of the run, so that no statement lies between them.
  bool areSimultaneous() const {
    if (first().interval != second().interval) return false;
    if (trace_.lockstep.places.empty())
      return programPointOf(trace_, meeting_.earlier.request).round ==
             programPointOf(trace_, meeting_.later.request).round;
    // A finder remembers only a warp's latest access to a byte, which in a loop may be of another round.
    return alsoTouches(meeting_.earlier, first().site, second().moment) ||
           alsoTouches(meeting_.later, second().site, first().moment);
  }

  /// Whether the same thread reaches the same byte from that site at that moment.
  bool alsoTouches(LaneAccess access, SiteId site, MomentId moment) const {
    return std::ranges::any_of(turnAround(trace_, access.request), [&](const TracedRequest& each) {
      const Request& pattern = trace_.patterns[each.pattern];
      return each.moment == moment && each.site == site && hasLane(pattern.active, access.lane) &&
             meeting_.byte - pattern.address[access.lane] < static_cast<Address>(pattern.bytes);
    });
  }

  /// Whether both threads write the byte in one access. The load and the store of `a[i] += x` are one access, but all
  /// that a macro does has one location too.
  bool meetsItself() const {
    if (&from() == &to()) return areSimultaneous();
    return from().location.bytes && from().location == to().location && areSimultaneous() &&
           alsoTouches(meeting_.earlier, second().site, first().moment);
  }

  std::string cure() {
    if (meetsItself()) return "let only one thread write it, or use an atomic";
    if (writesMemory(from().op) != writesMemory(to().op) &&
        inOneStatement(trace_.sources, from().location, to().location) && areSimultaneous()) {
      return fmt::format("read into a variable, call {}, and write after that", barrier());
    }
    if (const BarrierPlace* place = advisor_.placeFor(race_)) {
      const Location& at = place->location;
      repair_ = Repair{.kind = Repair::Kind::Barrier,
                       .right = std::string(barrier()),
                       .place = {*at.file, at.bytes->end, at.bytes->end}};
      return fmt::format("put {} {}", barrier(), nameOf(*place));
    }
    return fmt::format("every thread of the {} must pass a {} between the two",
                       race_.scope == RaceScope::Warp ? "warp" : "block", barrier());
  }

  std::string nameOf(const BarrierPlace& place) const {
    const Location& at = place.location;
    const Location& access = to().location;
    const bool sameFile = at.file == access.file;
    const bool isNextRound = sameFile && access < at && second().iteration.get() && !second().call.get() &&
                             first().iteration != second().iteration;
    const std::string_view round = isNextRound ? ", before the loop's next round" : "";
    if (!endsItsLine(trace_.sources, place)) return fmt::format("at column {} of {}{}", at.column, lineOf(at), round);
    if (sameFile && access.line == at.line + 1)
      return fmt::format("after {} and before line {}", lineOf(at), access.line);
    return fmt::format("after {}{}", lineOf(at), round);
  }

  const Trace& trace_;
  const Race& race_;
  BarrierAdvisor& advisor_;
  Meeting meeting_;
  /// If the earlier access is a copy, the wait for it.
  const CopySync* landing_ = nullptr;
  /// Set once `cure` has named a place for the barrier.
  std::optional<Repair> repair_;
};

}  // namespace

Hazard hazardOf(const Trace& trace, const Race& race, const CopyLandings& landings, BarrierAdvisor& advisor) {
  return RaceMessage(trace, race, landings, advisor).hazard();
}

}  // namespace bankscope::hazards
