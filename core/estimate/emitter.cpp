#include "estimate/emitter.h"

#include <algorithm>

#include "model/pausing.h"

namespace bankscope::estimate {

Emitter::Emitter(const Trace& written, const std::vector<Request>& patterns)
    : written_(written), patterns_(patterns), siteIds_(written.sites.size()) {
  builder_.reserveRequests(written.requests.size());
}

void Emitter::emit(const Instruction& instruction) {
  mayPauseInTightLoop();
  TracedRequest request = written_.requests[instruction.request];
  passBarriersBefore(request);
  if (instruction.pattern >= patternIds_.size()) patternIds_.resize(patterns_.size());
  std::optional<PatternId>& pattern = patternIds_[instruction.pattern];
  if (!pattern) pattern = builder_.intern(patterns_[instruction.pattern]);
  request.pattern = *pattern;
  request.site = siteFor({instruction.site, instruction.memory.bytes});
  // `repeats` was proved only for the store's original bytes, which a merge may have widened.
  request.repeats = 0;
  request.moment = 0;
  builder_.addRequest(request);
}

SiteId Emitter::siteFor(SiteWidth origin) {
  std::optional<SiteId>& id = siteIds_[origin.site][std::countr_zero(static_cast<unsigned>(origin.bytes))];
  if (!id) {
    Site site = written_.sites[origin.site];
    site.bytes = origin.bytes;
    site.unknownRequests = 0;
    id = builder_.addSite(std::move(site));
    origins_.push_back(origin);
  }
  return *id;
}

void Emitter::passBarriersBefore(const TracedRequest& request) {
  while (builder_.blockBarriers() < request.interval) builder_.addBlockBarrier();
  for (std::size_t next = builder_.warpBarriers(request.warp).size(); next < request.warpInterval; ++next) {
    builder_.addWarpBarrier(request.warp, written_.warpBarriers[request.warp][next]);
  }
}

/// What could not be analysed as written is no better known as compiled, and must not vanish as if it were free.
void Emitter::keepUncountedSites() {
  for (SiteId id = 0; id < written_.sites.size(); ++id) {
    const Site& site = written_.sites[id];
    if (site.unknownRequests == 0) continue;
    const auto* const made =
        std::ranges::find_if(siteIds_[id], [](const std::optional<SiteId>& each) { return each.has_value(); });
    if (made != siteIds_[id].end()) {
      builder_.sites()[**made].unknownRequests = site.unknownRequests;
    } else {
      // Its width may be one that no instruction has, so it gets no place in `siteIds_`.
      builder_.addSite(site);
      origins_.push_back({id, site.bytes});
    }
  }
}

std::pair<Trace, SiteMap> Emitter::finish(const OptimisationLog& log) && {
  keepUncountedSites();
  const std::vector<SiteId> renumbered = builder_.sortSites([&](SiteId id) { return origins_[id]; });
  std::vector<std::vector<SiteId>> origins(origins_.size());
  for (SiteId id = 0; id < origins_.size(); ++id) origins[renumbered[id]] = log.sitesServedBy(origins_[id]);

  TraceHeader header = static_cast<const TraceHeader&>(written_);
  header.reader = Reader::Estimate;
  Trace trace = std::move(builder_).finish(std::move(header));
  // The builder empties a trace that breaks a rule.
  origins.resize(trace.sites.size());
  return {std::move(trace), SiteMap(written_.sites.size(), std::move(origins))};
}

}  // namespace bankscope::estimate
