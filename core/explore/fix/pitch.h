#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "explore/fix/source.h"

namespace bankscope::fixing {

/// A constant that sets the length of a flat array's rows, as in `a[y * PITCH + x]`.
struct PitchConstant {
  int declaration = 0;
  /// The array, seen as rows of that length.
  Target rows;
  /// Whether the array's size depends on it too.
  bool sizeFollows = false;
};

using Runner = std::function<Analysis(const Edits&)>;

/// Tries each constant that the indices depend on, and sees whether the addresses move as rows would.
std::vector<PitchConstant> pitchConstantsOf(const Source& source, std::size_t target, const Runner& run);

std::optional<Rewrite> rewritePitch(const Source& source, std::size_t target, const PitchConstant& pitch,
                                    const Pad& pad);

/// Numbers that the indices are multiplied by, which may be the length of a row though no constant can change it.
std::vector<std::uint32_t> likelyPitchesOf(const Source& source, std::size_t target);

}  // namespace bankscope::fixing
