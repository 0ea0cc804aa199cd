#include "analysis/hazards/copy_landings.h"

#include <algorithm>

namespace bankscope::hazards {

void CopyLandings::Cohort::pass(const CopySync& sync) {
  if (sync.kind == CopySync::Kind::Commit) commits.push_back(sync.position);
  if (sync.kind == CopySync::Kind::Commits || sync.kind == CopySync::Kind::WaitForAll) old = sync.position;
  if (sync.kind == CopySync::Kind::Commit || sync.kind == CopySync::Kind::Commits) return;
  const RequestId before =
      std::max(old, commits.size() > sync.groupsLeft ? commits[commits.size() - 1 - sync.groupsLeft] : 0);
  if (landings.empty() || before > landings.back().before) landings.push_back({before, &sync});
}

CopyLandings::CopyLandings(const Trace& trace) : trace_(trace), cohorts_(trace.warpBarriers.size(), {Cohort{}}) {
  for (const CopySync& sync : trace.copySyncs) {
    std::vector<Cohort>& cohorts = cohorts_[sync.warp];
    for (std::size_t at = 0; at < cohorts.size(); ++at) {
      if ((cohorts[at].lanes & sync.lanes) == 0) continue;
      if ((cohorts[at].lanes & ~sync.lanes) != 0) {
        Cohort absent = cohorts[at];
        absent.lanes &= ~sync.lanes;
        cohorts[at].lanes &= sync.lanes;
        cohorts.push_back(std::move(absent));
      }
      cohorts[at].pass(sync);
    }
  }
}

const CopySync* CopyLandings::landingOf(RequestId copy, int lane) const {
  const Cohort& cohort = *std::ranges::find_if(cohorts_[trace_.requests[copy].warp],
                                               [lane](const Cohort& each) { return hasLane(each.lanes, lane); });
  const auto found = std::ranges::upper_bound(cohort.landings, copy, {}, &Landing::before);
  return found == cohort.landings.end() ? nullptr : found->wait;
}

}  // namespace bankscope::hazards
