#include "analysis/tally.h"

#include <algorithm>

namespace bankscope {

std::vector<SiteCost> Tally::siteCosts(std::size_t sites, std::span<const Cost> costs) const {
  std::vector<SiteCost> result(sites);
  for (const auto& [key, times] : times_) {
    const auto pattern = static_cast<PatternId>(key);
    SiteCost& site = result[key >> 32];
    site.counts.add(costs[pattern], times);
    site.ways = std::max(site.ways, costs[pattern].ways);
    site.uses.push_back({pattern, times});
  }
  for (SiteCost& site : result) std::ranges::sort(site.uses, {}, &PatternUse::pattern);
  return result;
}

}  // namespace bankscope
