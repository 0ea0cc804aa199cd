#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "trace/trace.h"

namespace bankscope::compiled {

/// Answers in constant time how two stretches lie to each other.
class StretchTree {
 public:
  explicit StretchTree(std::span<const Stretch> stretches);

  bool isRound(std::uint32_t stretch) const { return stretches_[stretch].round; }

  /// The innermost arm around a stretch, or the kernel's body. Loops do not count, because the optimiser moves what
  /// does not change out of them.
  std::uint32_t armOf(std::uint32_t stretch) const { return nodes_[stretch].arm; }

  /// Whether a value from `earlier` is at hand in `later`.
  bool reaches(std::uint32_t earlier, std::uint32_t later) const {
    const Node& arm = nodes_[armOf(earlier)];
    return arm.first <= nodes_[later].first && nodes_[later].first < arm.first + arm.size;
  }

  bool areSiblings(std::uint32_t a, std::uint32_t b) const {
    return a != b && stretches_[a].outer == stretches_[b].outer && isRound(a) == isRound(b);
  }

 private:
  /// Numbered depth first, so that the stretches inside one follow it.
  struct Node {
    std::uint32_t first = 0;
    std::uint32_t size = 1;
    std::uint32_t arm = 0;
  };

  std::span<const Stretch> stretches_;
  std::vector<Node> nodes_;
};

}  // namespace bankscope::compiled
