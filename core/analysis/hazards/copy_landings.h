#pragma once

#include <array>
#include <vector>

#include "trace/trace.h"

namespace bankscope::hazards {

/// Tells when each asynchronous copy is sure to have landed: at the first wait of its own thread that covers it.
class CopyLandings {
 public:
  explicit CopyLandings(const Trace& trace);

  /// That wait, or null if the thread never waits for the copy.
  const CopySync* landingOf(RequestId copy, int lane) const;

 private:
  /// A wait, after which the copies before this request have landed.
  struct Landing {
    RequestId before = 0;
    const CopySync* wait = nullptr;
  };
  /// Lanes of one warp that always commit and wait together. Mostly that is the whole warp.
  struct Cohort {
    LaneMask lanes = allLanes;
    /// The position of each commit.
    std::vector<RequestId> commits;
    /// The copies before this position are in groups older than any wait leaves.
    RequestId old = 0;
    std::vector<Landing> landings;

    void pass(const CopySync& sync);
  };

  const Trace& trace_;
  /// For each warp.
  std::vector<std::vector<Cohort>> cohorts_;
};

}  // namespace bankscope::hazards
