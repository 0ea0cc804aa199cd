#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "script/compiler_facts.h"
#include "trace/site_map.h"

// An estimate of what nvcc -O3 leaves of the requests as written. It takes each warp's requests between two barriers as
// a list of instructions (instruction.h), and passes over them as the compiler does: it joins the arms of branches
// (control_flow.h), drops redundant loads and stores (redundancy.h), and merges neighbours into wider ones (merger.h).
// The passes make their changes through rewriter.h, and emitter.h builds a Trace of what is left. docs/kernels.md
// states the rules.

namespace bankscope {

/// What the optimiser does to one site as written.
struct Optimisation {
  /// The sites whose requests merge with this one's. The site itself is listed if its requests from different rounds of
  /// a loop merge.
  std::vector<SiteId> mergedWith;
  /// A note for the user. It is empty if the site is left alone.
  std::string note;
};

struct Estimate {
  /// A site as written gives one site here for each width that its requests end up with.
  Trace trace;
  SiteMap siteMap;
  /// One for each site as written.
  std::vector<Optimisation> optimisations;
};

/// The facts must come from the run that made the trace.
Estimate estimateCompiled(const Trace& written, const CompilerFacts& facts, const std::stop_token& stop = {});

}  // namespace bankscope
