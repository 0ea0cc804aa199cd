#include "analysis/hazards/barrier_advisor.h"

#include <algorithm>
#include <limits>
#include <tuple>

namespace bankscope::hazards {

bool endsItsLine(const Sources& sources, const BarrierPlace& place) {
  std::string_view rest = std::string_view(sources.files[*place.location.file].text).substr(place.location.bytes->end);
  const auto skipBlanks = [&] { rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size())); };
  for (skipBlanks(); rest.starts_with("/*"); skipBlanks()) {
    const std::size_t end = rest.find("*/", 2);
    if (end == std::string_view::npos || rest.substr(0, end).find_first_of("\r\n") != std::string_view::npos)
      return false;
    rest.remove_prefix(end + 2);
  }
  return rest.empty() || rest.starts_with("//") || rest.starts_with('\r') || rest.starts_with('\n');
}

BarrierAdvisor::BarrierAdvisor(const Trace& trace, const CopyLandings& landings, std::span<const Race> races)
    : trace_(trace), landings_(landings), races_(races), visits_(trace.lockstep.places.size()) {
  const std::vector<Moment>& moments = trace.lockstep.moments;
  for (MomentId id = 0; id < moments.size() && !races.empty(); ++id) {
    if (const std::optional<PlaceId> place = moments[id].place.get()) visits_[*place].push_back(id);
  }
}

BarrierAdvisor::Window BarrierAdvisor::windowOf(const Meeting& meeting) const {
  MomentId done = trace_.requests[meeting.earlier.request].moment;
  if (trace_.siteOf(meeting.earlier.request).op == Op::CpAsync) {
    const CopySync* landing = landings_.landingOf(meeting.earlier.request, meeting.earlier.lane);
    done = landing != nullptr ? landing->moment : std::numeric_limits<MomentId>::max() - 1;
  }
  return {done + 1, trace_.requests[meeting.later.request].moment};
}

bool BarrierAdvisor::cures(PlaceId place, const Race& race) const {
  const BarrierPlace& at = trace_.lockstep.places[place];
  if (!(race.scope == RaceScope::Block ? at.holdsBlock : at.holdsWarps)) return false;
  return std::ranges::all_of(race.meetings, [&](const Meeting& meeting) {
    const Window window = windowOf(meeting);
    const auto visit = std::ranges::lower_bound(visits_[place], window.first);
    return visit != visits_[place].end() && *visit <= window.last;
  });
}

std::ptrdiff_t BarrierAdvisor::racesCuredBy(PlaceId place) {
  const auto [entry, isNew] = cured_.try_emplace(place);
  if (isNew) entry->second = std::ranges::count_if(races_, [&](const Race& race) { return cures(place, race); });
  return entry->second;
}

const BarrierPlace* BarrierAdvisor::placeFor(const Race& race) {
  const std::vector<BarrierPlace>& places = trace_.lockstep.places;
  const MomentId first = windowOf(race.meetings.front()).first;
  const auto rankOf = [&](PlaceId place) {
    return std::tuple(-racesCuredBy(place), places[place].depth, !endsItsLine(trace_.sources, places[place]),
                      *std::ranges::lower_bound(visits_[place], first));
  };
  std::optional<PlaceId> best;
  for (PlaceId place = 0; place < places.size(); ++place) {
    if (cures(place, race) && (!best || rankOf(place) < rankOf(*best))) best = place;
  }
  return best ? &places[*best] : nullptr;
}

}  // namespace bankscope::hazards
