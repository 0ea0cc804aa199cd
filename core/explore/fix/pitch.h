#pragma once

#include <optional>
#include <vector>

#include "explore/fix/rewrite.h"

namespace bankscope::fixing {

/// A constant that sets the length of a flat array's rows, as in `a[y * PITCH + x]`.
struct PitchConstant {
  int declaration = 0;
  /// The array, seen as rows of that length.
  Target rows;
  /// Whether the array's size depends on it too.
  bool sizeFollows = false;
};

/// Tries each constant that the indices depend on, and sees whether the addresses move as rows would.
std::vector<PitchConstant> pitchConstantsOf(const FixContext& context);

std::optional<Rewrite> rewritePitch(const FixContext& context, const PitchConstant& pitch, const Pad& pad);

/// Takes the pad out of a row's length that is spelled alike in a flat array's extent and in its indices, as in
/// `a[y * (32 + 8) + x]`.
std::optional<Rewrite> withoutSpelledPad(const FixContext& context);

/// Lists the numbers that the indices are multiplied by. They may be the length of a row, even where no constant can be
/// changed to pad it.
std::vector<std::uint32_t> likelyPitchesOf(const FixContext& context);

}  // namespace bankscope::fixing
