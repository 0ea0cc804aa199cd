#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/report.h"

namespace bankscope {

struct PlannedSite {
  /// Each `pattern` indexes `ReplayPlan::requests`.
  std::vector<PatternUse> written;
  std::vector<PatternUse> compiled;
  /// Why it is not run: "not analysed". Empty if it is.
  std::string skipped;
};

/// The requests that a GPU must time to measure a script, and what each weighs. It outlives the trace.
struct ReplayPlan {
  Arch arch = defaultArch();
  /// Each once, in an order that depends on nothing but the requests themselves.
  std::vector<Request> requests;
  /// One for each of `requests`.
  std::vector<Cost> costs;
  /// One for each of the trace's sites.
  std::vector<PlannedSite> sites;
  /// Equal for equal `requests`, on every machine and in every release.
  std::uint64_t fingerprint = 0;
  /// False if it leaves out requests that the prediction counts.
  bool whole = true;

  std::optional<std::size_t> indexOf(const Request& request) const;
};

/// Sites that were not analysed, or are out of bounds or misaligned, are not run.
ReplayPlan planReplay(const Trace& trace, const Report& report);

/// The load against which a load's latency is measured: the same operation, width, mask and pairing, and no conflict.
Request conflictFreeTwin(const Request& load);

}  // namespace bankscope
