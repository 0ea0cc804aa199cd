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
  /// Empty for a whole array.
  std::string member;
  Address base = 0;
  Shape shape;
  /// False for dynamic memory, whose size the launch sets.
  bool growable = true;
  /// As written.
  std::vector<SiteId> sites;
};

/// In the order of the trace's arrays, so that an edit leaves each at its place in the list.
std::vector<Target> targetsOf(const Analysis& analysis);

/// The sites of a reading that belong to a site as written: that site itself, or those as compiled that it owns.
std::vector<SiteId> sitesUnder(const Analysis& analysis, ReadingKind reading, SiteId written);

/// What its sites cost under one reading.
Counts countsOf(const Analysis& analysis, const Target& target, ReadingKind reading);

/// As compiled.
bool hasConflicts(const Analysis& analysis, const Target& target);

/// Why no rewrite of it could be proved, in a sentence.
std::optional<std::string> whyUnprovable(const Analysis& analysis, const Target& target);

/// "tile[y][x] on line 8"
std::string mentionOf(const Trace& trace, const Site& site);

}  // namespace bankscope::fixing
