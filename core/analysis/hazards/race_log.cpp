#include "analysis/hazards/race_log.h"

#include <utility>

namespace bankscope::hazards {
namespace {

/// This is more races than anyone reads, and few enough that wording them all takes no noticeable time.
constexpr std::size_t mostRaces = 200;
constexpr std::size_t mostMeetings = 256;
/// Premises that lie further apart than this are not compared.
constexpr int longestChain = 256;

/// Follows the premises of one access outward.
struct Chain {
  std::optional<PremiseId> premise;
  bool hasMoved = false;
  bool hasLeftBranch = false;
};

}  // namespace

/// Two branches may exclude each other, as `if (n > 0)` and `if (n == 0)` do, so the premises of one access must
/// include those of the other. Loops are taken to run whatever else does. A branch in a loop says nothing beyond its
/// round, because it may tell which round is the last: `if (k + 1 < n) prefetch();` is not run before the code after
/// the loop.
bool RaceLog::canBothRun(RequestId a, RequestId b) const {
  const Lockstep& lockstep = trace_.lockstep;
  Chain one{lockstep.moments[trace_.requests[a].moment].premise.get()};
  Chain other{lockstep.moments[trace_.requests[b].moment].premise.get()};
  for (int step = 0; one.premise != other.premise; ++step) {
    // A premise comes after those around it, so the later one cannot be common to both.
    if (one.premise < other.premise) std::swap(one, other);
    const Premise& premise = lockstep.premises[*one.premise];
    if (step == longestChain || (premise.isRound && one.hasLeftBranch)) return false;
    one = {premise.outer.get(), true, one.hasLeftBranch || !premise.isRound};
  }
  return !one.hasMoved || !other.hasMoved || (!one.hasLeftBranch && !other.hasLeftBranch);
}

bool RaceLog::isNews(RaceScope scope, RequestId a, RequestId b) {
  if (std::exchange(latest_, std::pair(a, b)) == std::pair(a, b) || counts_[scope] == mostRaces) return false;
  const TracedRequest& first = trace_.requests[a];
  const TracedRequest& second = trace_.requests[b];
  if (!canBothRun(a, b)) return false;
  auto& moments = seen_[{scope, first.site, second.site}];
  return moments.size() < mostMeetings && moments.emplace(first.moment, second.moment).second;
}

void RaceLog::add(RaceScope scope, Meeting meeting) {
  if (!canBothRun(meeting.earlier.request, meeting.later.request)) return;
  const auto requestOf = [&](LaneAccess access) -> const TracedRequest& { return trace_.requests[access.request]; };
  if (requestOf(meeting.later).moment < requestOf(meeting.earlier).moment) std::swap(meeting.earlier, meeting.later);
  const auto [place, isNew] =
      places_.try_emplace({scope, requestOf(meeting.earlier).site, requestOf(meeting.later).site}, races_.size());
  if (isNew) {
    races_.push_back({.scope = scope});
    ++counts_[scope];
  }
  races_[place->second].meetings.push_back(meeting);
}

}  // namespace bankscope::hazards
