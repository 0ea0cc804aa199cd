#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "script/compiler_facts.h"
#include "trace/site_map.h"

// An estimate of what nvcc -O3 leaves of the requests as written. It takes each warp's requests between two barriers,
// and passes over them as the compiler does: it joins the arms of branches (sibling_runs.h), drops redundant loads and
// stores (redundancy.h), and merges neighbours into wider ones (merger.h). docs/kernels.md states the rules.

namespace bankscope {

/// What the optimiser does to one site as written.
struct Optimisation {
  /// The sites whose requests merge with this one's. It is among them if its own rounds of a loop merge.
  std::vector<SiteId> mergedWith;
  /// In words; empty where the site is left alone.
  std::string note;
};

struct Estimate {
  /// It has a site for each width that a site as written is left with.
  Trace trace;
  SiteMap siteMap;
  /// One for each site as written.
  std::vector<Optimisation> optimisations;
};

/// The facts must come from the run that made the trace.
Estimate estimateCompiled(const Trace& written, const CompilerFacts& facts, const std::stop_token& stop = {});

}  // namespace bankscope
