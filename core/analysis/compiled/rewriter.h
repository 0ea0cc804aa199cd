#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/compiled/access.h"

namespace bankscope::compiled {

enum class Effect : std::uint8_t { Merged, Narrowed, Repeated, Forwarded, Overwritten, ArmsJoined, Combined };

/// Changes accesses, makes the patterns that they then need, and remembers what happened at each site.
class Rewriter {
 public:
  /// `patterns` begin as the trace's, and grow.
  Rewriter(const Trace& trace, std::vector<Request>& patterns)
      : trace_(trace), patterns_(patterns), histories_(trace.sites.size()) {}

  const Request& patternOf(const Access& access) const { return patterns_[access.pattern]; }

  void remove(Access& access, Effect why);

  /// The access moved by `shift` bytes and given another width; none if its lanes would be misaligned.
  std::optional<Access> reshaped(const Access& access, int shift, int bytes);

  /// `kept` takes over the lanes of `other`, which stands in the other arm of a branch.
  void joinArms(Access& kept, Access& other);

  /// The lowest lane alone issues the access, on behalf of the others.
  void combineLanes(Access& access);

  void noteNarrowing(SiteId site) { note(site, Effect::Narrowed); }
  void noteMerge(std::span<const SiteId> sites, int bytes);

  std::vector<SiteId> mergedWith(SiteId site) const;
  /// What happened to a site, in words; empty if nothing did.
  std::string noteFor(SiteId site) const;

 private:
  struct History {
    unsigned effects = 0;
    int mergedBytes = 0;
    std::set<SiteId> mergedWith;
  };

  void note(SiteId site, Effect effect) { histories_[site].effects |= 1U << static_cast<unsigned>(effect); }
  PatternId intern(const Request& request);
  std::string mergeNoteFor(SiteId site) const;

  const Trace& trace_;
  std::vector<Request>& patterns_;
  std::vector<History> histories_;
  std::unordered_map<Request, PatternId, RequestHash> made_;
  std::unordered_map<std::uint64_t, std::optional<PatternId>> reshapes_;
};

}  // namespace bankscope::compiled
