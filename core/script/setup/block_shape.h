#pragma once

#include "script/setup/settings.h"

namespace bankscope::script {

/// The block of a kernel for which neither a setting nor the host's launch gives one.
struct InferredBlock {
  Dim3 shape;
  /// It is false if `__launch_bounds__` gives the block. That takes a flat one, since the bounds give no shape.
  bool isGuess = true;
};

/// A guess is the first of some shapes, taken from the extents of the kernel's arrays, that stays within those arrays.
InferredBlock inferBlock(const Parsed& parsed, const Function& kernel, const Settings& settings,
                         std::span<const Argument> launched);

/// The block of an index expression or a fragment that gives none.
Dim3 usualBlockOf(const Parsed& parsed);

}  // namespace bankscope::script
