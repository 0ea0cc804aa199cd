#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "trace/trace.h"

namespace bankscope::compiled {

/// What can happen to an access, besides a merge.
enum class Effect : std::uint8_t { Narrowed, Repeated, Forwarded, Overwritten, ArmsJoined, Combined };

/// Remembers what the optimiser did at each site, to tell the user.
class History {
 public:
  explicit History(const Trace& trace) : trace_(trace), sites_(trace.sites.size()) {}

  void note(SiteId site, Effect effect) { sites_[site].effects |= bitOf(effect); }
  /// A site stands in `sites` once for each of its accesses that merged.
  void noteMerge(std::span<const SiteId> sites, int bytes);

  std::vector<SiteId> mergedWith(SiteId site) const;
  /// In words; empty if nothing happened.
  std::string noteFor(SiteId site) const;

 private:
  struct Entry {
    unsigned effects = 0;
    int mergedBytes = 0;
    std::set<SiteId> mergedWith;
  };

  static unsigned bitOf(Effect effect) { return 1U << static_cast<unsigned>(effect); }
  std::string mergeNoteFor(SiteId site) const;

  const Trace& trace_;
  std::vector<Entry> sites_;
};

}  // namespace bankscope::compiled
