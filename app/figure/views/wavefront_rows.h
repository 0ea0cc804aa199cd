#pragma once

#include <QStringList>
#include <vector>

#include "figure/scene.h"

namespace bankscope::views {

struct WavefrontRow {
  const Wavefront* wavefront = nullptr;
  /// Whether the row is a conflict. A second pass takes this from its first pass.
  bool conflict = false;
  double top = 0;
  double height = 0;
  /// In dense rows, only some have room for a label.
  bool labelled = true;
  /// It is one of many alike in the middle of a phase, which are drawn as plain bars.
  bool squeezed = false;

  double bottom() const { return top + height; }
};

struct PhaseGroup {
  /// Such as "phase 2", "lanes 8–15" and "bytes 4–7". The list is empty if there is only one phase.
  QStringList names;
  std::size_t firstRow = 0;
  std::size_t rows = 0;
  double top = 0;
  double bottom = 0;
};

/// The rows of the wavefronts view, laid out from y = 0.
struct WavefrontRows {
  static constexpr double nameLeading = 12;

  double pitch = 0;
  std::vector<WavefrontRow> rows;
  std::vector<PhaseGroup> groups;

  double bottom() const { return groups.back().bottom; }
  void moveDown(double by);
};

/// With `captioned`, each phase leaves a line free above it. With `squeezing`, a long phase keeps only its first rows
/// and its last at full height. The rows point into the scene.
WavefrontRows rowsOf(const Scene& scene, double pitch, bool captioned, bool squeezing);

}  // namespace bankscope::views
