#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pipeline/analysis.h"

namespace bankscope {

struct PlannedSite {
  /// Each `pattern` indexes `ReplayPlan::requests`.
  std::vector<PatternUse> uses;
  /// Why it is not run: "not analysed". Empty if it is.
  std::string skipped;
};

/// The requests that a GPU must time to measure both readings of a script, and what each weighs. It outlives the
/// analysis.
struct ReplayPlan {
  Arch arch = defaultArch();
  /// Each once, in an order that depends on nothing but the requests themselves.
  std::vector<Request> requests;
  /// One for each of `requests`.
  std::vector<Cost> costs;
  /// One for each site of that reading.
  std::vector<PlannedSite> written;
  std::vector<PlannedSite> compiled;
  SiteMap siteMap;
  /// Equal for equal `requests`, on every machine and in every release.
  std::uint64_t fingerprint = 0;
  /// False if it leaves out requests that the prediction counts.
  bool whole = true;

  const std::vector<PlannedSite>& sitesOf(ReadingKind kind) const {
    return kind == ReadingKind::Written ? written : compiled;
  }
  std::optional<std::size_t> indexOf(const Request& request) const;
};

/// Sites that were not analysed, or are out of bounds or misaligned, are not run.
ReplayPlan planReplay(const Analysis& analysis);

/// The load against which a load's latency is measured: the same operation, width, mask and pairing, and no conflict.
Request conflictFreeTwin(const Request& load);

}  // namespace bankscope
