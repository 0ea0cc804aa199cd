#include "analysis/compiled/stretch_tree.h"

namespace bankscope::compiled {

// A stretch always comes after the one around it, so one pass from each end does it.
StretchTree::StretchTree(std::span<const Stretch> stretches) : stretches_(stretches), nodes_(stretches.size()) {
  for (std::size_t id = stretches.size(); id-- > 1;) nodes_[stretches[id].outer.value_or(0)].size += nodes_[id].size;
  std::vector<std::uint32_t> numbered(stretches.size(), 1);
  for (std::uint32_t id = 1; id < stretches.size(); ++id) {
    const std::uint32_t outer = stretches[id].outer.value_or(0);
    nodes_[id].first = nodes_[outer].first + numbered[outer];
    nodes_[id].arm = stretches[id].round ? nodes_[outer].arm : id;
    numbered[outer] += nodes_[id].size;
  }
}

}  // namespace bankscope::compiled
