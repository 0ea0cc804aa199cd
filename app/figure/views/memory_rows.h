#pragma once

#include <vector>

#include "figure/view.h"

namespace bankscope::views {

/// One row of shared memory, which spans the banks once.
struct MemoryRow {
  std::uint32_t index = 0;
  double top = 0;
  /// How many rows were left out just before this one.
  std::uint32_t folded = 0;
  /// The arrays that first appear in this row, whose names are drawn above it.
  std::vector<const SceneArray*> named;
};

/// The rows of the memory view, laid out from y = 0. They point into the scene.
struct MemoryRows {
  static constexpr double nameHeight = 16;

  double pitch = 0;
  double foldHeight = 0;
  /// For elements narrower than a word, each word is cut into this many cells, one above the other.
  int parts = 1;
  std::vector<MemoryRow> rows;
  /// How many rows of memory come after the last one shown.
  std::uint32_t foldedAfter = 0;
  double height = 0;

  const MemoryRow* find(std::uint32_t index) const;
};

/// Chooses which rows to show, unless the options name them, and fits them into the height `room`.
MemoryRows memoryRowsOf(const Scene& scene, const ViewOptions& options, double room, double widestPitch);

/// "float tile[32][33]"
QString declarationOf(const SharedArray& array);

}  // namespace bankscope::views
