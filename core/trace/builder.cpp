#include "trace/builder.h"

#include "trace/rules.h"

namespace bankscope {
namespace {

void completeLocations(Trace& trace) {
  LineFinder lines(trace.sources);
  for (Location& call : trace.sources.calls) lines.complete(call);
  for (SharedArray& array : trace.arrays) lines.complete(array.declaration);
  for (Site& site : trace.sites) lines.complete(site.location);
  for (CopySync& sync : trace.copySyncs) lines.complete(sync.location);
  for (BarrierPlace& place : trace.lockstep.places) lines.complete(place.location);
  for (Diagnostic& diagnostic : trace.diagnostics) lines.complete(diagnostic.location);
}

Trace refused(Trace trace, const std::string& brokenRule) {
  Trace empty;
  empty.reader = trace.reader;
  empty.sources.files = std::move(trace.sources.files);
  if (trace.sources.script < empty.sources.files.size()) empty.sources.script = trace.sources.script;
  empty.diagnostics.push_back(
      {.code = DiagnosticCode::Internal,
       .message = "Bankscope misread this, which is a fault of its own and worth reporting: " + brokenRule});
  empty.complete = false;
  return empty;
}

}  // namespace

SiteId TraceBuilder::addSite(Site site) {
  trace_.sites.push_back(std::move(site));
  return static_cast<SiteId>(trace_.sites.size() - 1);
}

PatternId& TraceBuilder::slotOf(const Request& pattern) {
  const std::size_t last = slots_.size() - 1;
  // Fibonacci hashing spreads whatever bits of the hash differ.
  std::size_t slot = (RequestHash()(pattern) * 0x9E3779B97F4A7C15) >> 32 & last;
  while (slots_[slot] != 0 && trace_.patterns[slots_[slot] - 1] != pattern) slot = (slot + 1) & last;
  return slots_[slot];
}

PatternId TraceBuilder::intern(const Request& pattern) {
  PatternId& known = slotOf(pattern);
  if (known != 0) return known - 1;
  std::vector<Request>& patterns = trace_.patterns;
  patterns.push_back(pattern);
  known = static_cast<PatternId>(patterns.size());
  if (2 * patterns.size() > slots_.size()) {
    slots_.assign(4 * slots_.size(), 0);
    for (PatternId id = 0; id < patterns.size(); ++id) slotOf(patterns[id]) = id + 1;
  }
  return static_cast<PatternId>(patterns.size() - 1);
}

bool TraceBuilder::addCopySync(CopySync sync) {
  Warp& warp = warpAt(sync.warp);
  if (!warp.hasCopied) return false;
  sync.interval = interval_;
  sync.warpInterval = static_cast<std::uint32_t>(warp.barriers.size());
  sync.position = static_cast<RequestId>(warp.requests.size());
  warp.copySyncs.push_back(sync);
  return true;
}

void TraceBuilder::addBlockBarrier() {
  for (Warp& warp : warps_) {
    for (CopySync sync : warp.copySyncs) {
      sync.position += static_cast<RequestId>(trace_.requests.size());
      trace_.copySyncs.push_back(sync);
    }
    warp.copySyncs.clear();
    warp.requests.moveTo(trace_.requests);
  }
  ++interval_;
}

std::vector<SiteId> TraceBuilder::reorderSites(std::span<const SiteId> order) {
  std::vector<SiteId> renumbered(order.size());
  std::vector<Site> sites;
  for (const SiteId id : order) {
    renumbered[id] = static_cast<SiteId>(sites.size());
    sites.push_back(std::move(trace_.sites[id]));
  }
  trace_.sites = std::move(sites);
  if (std::ranges::is_sorted(order)) return renumbered;
  for (TracedRequest& request : trace_.requests) request.site = renumbered[request.site];
  for (Warp& warp : warps_)
    warp.requests.forEach([&](TracedRequest& request) { request.site = renumbered[request.site]; });
  return renumbered;
}

void TraceBuilder::lowerAddresses(Address from, Address distance) {
  for (Request& pattern : trace_.patterns) {
    for (Address& address : pattern.address) address -= address >= from ? distance : 0;
  }
}

Trace TraceBuilder::finish(TraceHeader header) && {
  addBlockBarrier();
  static_cast<TraceHeader&>(trace_) = std::move(header);
  // A block that no GPU could launch has not run, and needs no list for each of its warps.
  const bool ran = !trace_.requests.empty();
  warps_.resize(ran ? std::max<std::size_t>(warps_.size(), trace_.launch.warps()) : 0);
  for (Warp& warp : warps_) trace_.warpBarriers.push_back(std::move(warp.barriers));
  completeLocations(trace_);
  if (const std::optional<std::string> brokenRule = whyInvalid(trace_)) return refused(std::move(trace_), *brokenRule);

  std::ranges::stable_sort(trace_.diagnostics, comesBefore, &Diagnostic::location);
  const auto leavesDoubt = [](const Site& site) { return site.assumed || site.unknownRequests > 0; };
  if (std::ranges::any_of(trace_.sites, leavesDoubt) || outcomeOf(trace_.diagnostics) == Outcome::Broken) {
    trace_.complete = false;
  }
  return std::move(trace_);
}

}  // namespace bankscope
