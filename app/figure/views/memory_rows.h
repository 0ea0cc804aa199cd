#pragma once

#include <vector>

#include "figure/view.h"

namespace bankscope::views {

/// One sweep over the banks.
struct MemoryRow {
  std::uint32_t index = 0;
  double top = 0;
  /// The rows left out just before this one.
  std::uint32_t folded = 0;
  /// The arrays that first show here, and are named above it.
  std::vector<const SceneArray*> named;
};

/// The rows of the memory view, from a top of 0. They point into the scene.
struct MemoryRows {
  static constexpr double nameHeight = 16;

  double pitch = 0;
  double foldHeight = 0;
  /// A word is cut into so many cells, one above the other, for elements narrower than it.
  int parts = 1;
  std::vector<MemoryRow> rows;
  /// The rows of memory after the last one shown.
  std::uint32_t foldedAfter = 0;
  double height = 0;

  const MemoryRow* find(std::uint32_t index) const;
};

/// Chooses the rows, unless the options have, and fits them into `room`.
MemoryRows memoryRowsOf(const Scene& scene, const ViewOptions& options, double room, double widestPitch);

}  // namespace bankscope::views
