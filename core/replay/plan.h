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
  /// Why the site is not run, such as "not analysed". It is empty if the site is run.
  std::string skipped;
};

/// The requests that a GPU must time to measure both readings of a script, and how often each site issues them. A plan
/// does not refer to its analysis, and may outlive it.
struct ReplayPlan {
  Arch arch = defaultArch();
  /// The distinct requests, in an order that depends only on the requests themselves.
  std::vector<Request> requests;
  /// One for each of `requests`.
  std::vector<Cost> costs;
  /// One for each site of that reading.
  std::vector<PlannedSite> written;
  std::vector<PlannedSite> compiled;
  SiteMap siteMap;
  /// As in the analysis: the reading whose sites a verdict speaks of.
  ReadingKind leading = ReadingKind::Written;
  /// A hash of `requests`, which is the same on every machine and in every release.
  std::uint64_t fingerprint = 0;
  /// Release 1.0 knew no sources of copies. This is the fingerprint that it gave the same script, and for each request
  /// the index that it had there.
  std::uint64_t sourcelessFingerprint = 0;
  std::vector<std::size_t> sourcelessIndices;
  /// It is false if the plan leaves out requests that the prediction counts.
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
