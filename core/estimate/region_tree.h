#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "script/compiler_facts.h"

namespace bankscope::estimate {

/// The nesting of regions, which are the arms of branches and the rounds of loops. Each query takes constant time.
class RegionTree {
 public:
  /// A region always comes after the one around it, so one pass from each end numbers them all.
  explicit RegionTree(std::span<const Region> regions) : regions_(regions), nodes_(regions.size()) {
    for (std::size_t id = regions.size(); id-- > 1;) nodes_[regions[id].outer.value_or(0)].size += nodes_[id].size;
    std::vector<std::uint32_t> numbered(regions.size(), 1);
    for (std::uint32_t id = 1; id < regions.size(); ++id) {
      const std::uint32_t outer = regions[id].outer.value_or(0);
      nodes_[id].first = nodes_[outer].first + numbered[outer];
      nodes_[id].arm = regions[id].round ? nodes_[outer].arm : id;
      numbered[outer] += nodes_[id].size;
    }
  }

  bool isRound(RegionId region) const { return regions_[region].round; }
  const Unrolling& unrollingOf(RegionId region) const { return regions_[region].unrolling; }

  /// Returns the innermost arm around a region, or the kernel's body. Loops do not count, because the optimiser hoists
  /// invariant code out of them.
  RegionId armOf(RegionId region) const { return nodes_[region].arm; }

  /// Whether a value computed in `earlier` is available in `later`.
  bool reaches(RegionId earlier, RegionId later) const {
    const Node& arm = nodes_[armOf(earlier)];
    return arm.first <= nodes_[later].first && nodes_[later].first < arm.first + arm.size;
  }

  bool areSiblings(RegionId a, RegionId b) const {
    return a != b && regions_[a].outer == regions_[b].outer && isRound(a) == isRound(b);
  }

 private:
  /// Regions are numbered depth first, so a region and all that it contains take the `size` numbers from `first`.
  struct Node {
    std::uint32_t first = 0;
    std::uint32_t size = 1;
    RegionId arm = 0;
  };

  std::span<const Region> regions_;
  std::vector<Node> nodes_;
};

}  // namespace bankscope::estimate
