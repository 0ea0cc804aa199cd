#pragma once

#include <optional>
#include <vector>

#include "explore/fix/context.h"

namespace bankscope::fixing {

/// What came of trying every promising layout of one target.
struct TrialResults {
  /// Each is proved, and costs less as compiled.
  std::vector<Fix> fixes;
  /// The most promising layout that could not be written into the text, or not proved.
  std::optional<Advice> declined;
};

/// `whyUnprovable` must have nothing against the target.
TrialResults runTrials(const FixContext& context);

}  // namespace bankscope::fixing
