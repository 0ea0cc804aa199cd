#pragma once

#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "estimate/instruction.h"
#include "estimate/optimisation_log.h"
#include "trace/builder.h"
#include "trace/site_map.h"

namespace bankscope::estimate {

/// Builds the trace as compiled from the instructions that the optimiser leaves.
class Emitter {
 public:
  /// `patterns` is the rewriter's list, which the instructions index.
  Emitter(const Trace& written, const std::vector<Request>& patterns);

  /// Each warp's instructions must come in order, and interval by interval.
  void emit(const Instruction& instruction);

  std::pair<Trace, SiteMap> finish(const OptimisationLog& log) &&;

 private:
  SiteId siteFor(SiteWidth origin);
  void passBarriersBefore(const TracedRequest& request);
  void keepUncountedSites();

  const Trace& written_;
  const std::vector<Request>& patterns_;
  TraceBuilder builder_;
  /// The builder's number for each of `patterns_` that has been emitted.
  std::vector<std::optional<PatternId>> patternIds_;
  /// For each site as written, the builder's site for each width, from 1 byte to 16.
  std::vector<std::array<std::optional<SiteId>, std::bit_width(unsigned{widestAccess})>> siteIds_;
  /// For each of the builder's sites, the site as written and the width that it was made for.
  std::vector<SiteWidth> origins_;
};

}  // namespace bankscope::estimate
