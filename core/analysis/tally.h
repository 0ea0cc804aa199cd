#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/report.h"

namespace bankscope {

/// How often each site issues each pattern.
class Tally {
 public:
  void add(SiteId site, PatternId pattern) { ++times_[std::uint64_t{site} << 32 | pattern]; }

  /// One for each of `sites`, with its uses in the order of their patterns. `costs` has one for each pattern.
  std::vector<SiteCost> siteCosts(std::size_t sites, std::span<const Cost> costs) const;

 private:
  std::unordered_map<std::uint64_t, std::int64_t> times_;
};

}  // namespace bankscope
