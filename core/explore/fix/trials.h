#pragma once

#include <optional>
#include <vector>

#include "explore/fix/context.h"

namespace bankscope::fixing {

/// What came of trying every promising layout of one target.
struct TrialResults {
  /// Each of these is proved, and costs less as compiled than the script does now.
  std::vector<Fix> fixes;
  /// The most promising layout that could not be written into the text, or could not be proved.
  std::optional<Advice> declined;
};

/// Searches for layouts, writes each into the script, and runs the result to prove it. `whyUnprovable` must have found
/// no objection to the target.
TrialResults runTrials(const FixContext& context);

/// There must be at least one.
Fix cheapestOf(const std::vector<Fix>& fixes);

}  // namespace bankscope::fixing
