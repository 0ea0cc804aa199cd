#pragma once

#include <span>
#include <vector>

#include "trace/trace.h"

namespace bankscope {

/// Joins the sites of two readings of one text, many to many. Four loads as written may be one 16-byte load as
/// compiled, and one load in a loop may be compiled to several.
class SiteMap {
 public:
  SiteMap() = default;
  /// `origins` has a list for each site as compiled: the sites as written whose work it does. Its counts are shown at
  /// the first of them, its owner.
  SiteMap(std::size_t writtenSites, std::vector<std::vector<SiteId>> origins);

  std::span<const SiteId> originsOf(SiteId compiled) const { return origins_[compiled]; }
  /// A site as compiled has no owner if it matches no site as written.
  std::optional<SiteId> ownerOf(SiteId compiled) const;
  /// The sites as compiled that do some of a written site's work. There are none if the compiler dropped it.
  std::span<const SiteId> compiledFrom(SiteId written) const { return compiled_[written]; }
  /// The sites as compiled that a site as written owns. Each has at most one owner, so a sum over these counts no
  /// request twice.
  std::vector<SiteId> ownedBy(SiteId written) const;

  bool operator==(const SiteMap&) const = default;

 private:
  std::vector<std::vector<SiteId>> origins_;
  std::vector<std::vector<SiteId>> compiled_;
};

/// Joins two traces that were made independently. A site as compiled is matched with the written sites of its kind
/// (load, store or atomic) on its own line. If there are none, the lines of its callers are tried, from the innermost
/// outward.
SiteMap siteMapByLine(const Trace& written, const Trace& compiled);

}  // namespace bankscope
