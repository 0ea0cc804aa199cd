#pragma once

#include <optional>
#include <vector>

#include "explore/fix/source.h"

namespace bankscope::fixing {

/// What came of trying every promising layout of one target.
struct Attempts {
  /// Each is proved, and costs less as compiled.
  std::vector<Fix> fixes;
  /// The most promising layout that could not be written into the text, or not proved.
  std::optional<Advice> declined;
};

/// `whyUnprovable` must have nothing against the target.
Attempts attemptsOn(const Source& source);

}  // namespace bankscope::fixing
