#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "trace/trace.h"

namespace bankscope::estimate {

/// What the optimiser can do to an instruction, besides merging it with others.
enum class Transform : std::uint8_t {
  Narrowed,
  LoadReused,
  StoreForwarded,
  DeadStore,
  ArmsJoined,
  Combined,
  Regrouped
};

/// Names those instructions of a site as written that now have this width.
struct SiteWidth {
  SiteId site = 0;
  int bytes = 0;

  auto operator<=>(const SiteWidth&) const = default;
};

/// Remembers what the optimiser did at each site, to tell the user.
class OptimisationLog {
 public:
  explicit OptimisationLog(const Trace& trace) : trace_(trace), sites_(trace.sites.size()) {}

  void note(SiteId site, Transform transform) { sites_[site].transforms |= bitOf(transform); }
  /// Records a merge. A site appears in `members` once for each of its instructions that took part.
  void noteMerge(std::span<const SiteWidth> members, SiteWidth merged);
  /// `taker` does the work of `taken` from now on.
  void noteTakeover(SiteWidth taker, SiteWidth taken) { takenOver_[taker].insert(taken); }

  /// Lists the sites as written whose work these instructions do: their own site first, and then in order every site
  /// that they took over, directly or not.
  std::vector<SiteId> sitesServedBy(SiteWidth instructions) const;
  std::vector<SiteId> mergedWith(SiteId site) const;
  /// Describes what happened to a site. The note is empty if nothing did.
  std::string noteFor(SiteId site) const;

 private:
  struct Entry {
    unsigned transforms = 0;
    int mergedBytes = 0;
    std::set<SiteId> mergedWith;
    /// The members of the last merge that this site owned. A loop repeats one merge many times, and the repeats can be
    /// skipped.
    std::vector<SiteWidth> lastMembers;
    int lastBytes = 0;
  };

  static unsigned bitOf(Transform transform) { return 1U << static_cast<unsigned>(transform); }
  std::string mergeNoteFor(SiteId site) const;

  const Trace& trace_;
  std::vector<Entry> sites_;
  std::map<SiteWidth, std::set<SiteWidth>> takenOver_;
};

}  // namespace bankscope::estimate
