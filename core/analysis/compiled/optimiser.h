#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "analysis/tally.h"

namespace bankscope::compiled {

struct SiteChange {
  std::vector<SiteId> mergedWith;
  std::string note;
};

struct Optimised {
  Tally tally;
  /// One for each of the trace's sites.
  std::vector<SiteChange> sites;
};

/// Estimates the requests that remain after nvcc -O3. Appends those that are new to `patterns`, which must begin as
/// the trace's. docs/kernels.md states the rules.
Optimised optimise(const Trace& trace, std::vector<Request>& patterns, const std::stop_token& stop);

}  // namespace bankscope::compiled
