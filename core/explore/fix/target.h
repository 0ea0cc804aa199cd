#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explore/fix/layout.h"

namespace bankscope::fixing {

/// What can be given a new layout: a shared array, or an array inside a shared struct.
struct Target {
  /// "tile", "storage.tile"
  std::string name;
  ArrayId array = 0;
  /// The struct's member, such as "tile" or "load.items". It is empty if the target is a whole array.
  std::string member;
  Address base = 0;
  Shape shape;
  /// Whether it may get larger. Dynamic memory may not, because the launch sets its size.
  bool growable = true;
  /// The size of the widest type that it is cast to. A layout must keep so many bytes together and aligned.
  std::uint32_t castBytes = 1;
  /// The sites as written that access it.
  std::vector<SiteId> sites;
};

/// Lists the targets in the order of the trace's arrays, so that a target keeps its index when the script is edited.
std::vector<Target> targetsOf(const Analysis& analysis);

/// Returns the sites of a reading that belong to a site as written: that site itself, or the sites as compiled that it
/// owns.
std::vector<SiteId> sitesUnder(const Analysis& analysis, ReadingKind reading, SiteId written);

/// Sums what the target's sites cost under one reading.
Counts countsOf(const Analysis& analysis, const Target& target, ReadingKind reading);

/// Whether the target has conflicts as compiled. Conflicts that the optimiser removes need no fix.
bool hasConflicts(const Analysis& analysis, const Target& target);

/// Chooses the targets to search, as indices in `targetsOf(analysis)`. Each trial runs the whole script, so only the
/// few with the most conflicts are chosen. If any are left out, `advice` says so.
std::vector<std::size_t> targetsToSearch(const Analysis& analysis, std::vector<Advice>& advice);

/// Says in a sentence why no rewrite of the target could be proved, if that is so.
std::optional<std::string> whyUnprovable(const Analysis& analysis, const Target& target);

/// "tile[y][x] on line 8"
std::string mentionOf(const Trace& trace, const Site& site);

}  // namespace bankscope::fixing
