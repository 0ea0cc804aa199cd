#include "trace/rules.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace bankscope {
namespace {

using BrokenRule = std::optional<std::string>;

bool isWithin(std::optional<std::uint32_t> index, std::size_t size) { return !index || *index < size; }

bool fitsSources(const Location& location, const Sources& sources) {
  if (!isWithin(location.caller, sources.calls.size())) return false;
  if (!location.file) return location.line == 0 && !location.bytes;
  if (*location.file >= sources.files.size()) return false;
  const ByteRange bytes = location.bytes.value_or(ByteRange{});
  return bytes.begin <= bytes.end && bytes.end <= sources.files[*location.file].text.size();
}

BrokenRule checkHeader(const TraceHeader& header) {
  const Sources& sources = header.sources;
  if (!isWithin(sources.script, sources.files.size())) return "the script is not among the files";
  for (CallId id = 0; id < sources.calls.size(); ++id) {
    if (!fitsSources(sources.calls[id], sources) || !isWithin(sources.calls[id].caller, id)) {
      return fmt::format("call {} has no valid location", id);
    }
  }
  for (const SharedArray& array : header.arrays) {
    if (!fitsSources(array.declaration, sources)) return fmt::format("array '{}' has no valid location", array.name);
    if (array.elementBytes == 0) return fmt::format("the elements of array '{}' have no size", array.name);
  }
  for (const Diagnostic& each : header.diagnostics) {
    if (!fitsSources(each.location, sources)) return fmt::format("'{}' has no valid location", each.message);
  }
  for (IterationId id = 0; id < header.iterations.size(); ++id) {
    const Iteration& iteration = header.iterations[id];
    if (!isWithin(iteration.outer, id) || iteration.variable >= header.loopVariables.size()) {
      return fmt::format("iteration {} refers to a loop that is not there", id);
    }
  }
  return std::nullopt;
}

BrokenRule checkSitesAndPatterns(const Trace& trace) {
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    const Site& site = trace.sites[id];
    if (!fitsSources(site.location, trace.sources)) return fmt::format("site {} has no valid location", id);
    if (!isWithin(site.array, trace.arrays.size())) return fmt::format("site {} has an array that is not there", id);
  }
  for (const Request& pattern : trace.patterns) {
    if (pattern.active == 0) return "a request has no active lane";
    if (BrokenRule reason = whyInvalid(pattern, trace.launch.arch)) return reason;
  }
  return std::nullopt;
}

/// Returns what is wrong with a request, or null. There may be millions of requests, so no string is built here.
const char* faultOf(const TracedRequest& request, const Trace& trace, int warps) {
  if (request.site >= trace.sites.size() || request.pattern >= trace.patterns.size() ||
      !isWithin(request.iteration.get(), trace.iterations.size()) ||
      !isWithin(request.call.get(), trace.sources.calls.size())) {
    return "refers to a site, pattern, iteration or call that is not there";
  }
  if (request.moment >= trace.lockstep.moments.size()) return "refers to a moment that is not there";
  const Site& site = trace.sites[request.site];
  const Request& pattern = trace.patterns[request.pattern];
  if (pattern.op != site.op || pattern.bytes != site.bytes) return "differs from its site in operation or width";
  if (std::cmp_greater_equal(request.warp, warps)) return "comes from a warp that the block does not have";
  if (request.warp >= trace.warpBarriers.size() || request.warpInterval > trace.warpBarriers[request.warp].size()) {
    return "has passed more barriers than its warp has";
  }
  return nullptr;
}

BrokenRule checkRequests(const Trace& trace) {
  const int warps = trace.launch.warps();
  std::vector<std::uint32_t> barriersPassed(trace.warpBarriers.size());
  std::pair<std::uint32_t, int> turn;
  for (RequestId id = 0; id < trace.requests.size(); ++id) {
    const TracedRequest& request = trace.requests[id];
    if (const char* fault = faultOf(request, trace, warps)) return fmt::format("request {} {}", id, fault);
    const std::pair<std::uint32_t, int> ownTurn{request.interval, request.warp};
    if (ownTurn < turn || request.warpInterval < barriersPassed[request.warp]) {
      return fmt::format("request {} is out of order", id);
    }
    turn = ownTurn;
    barriersPassed[request.warp] = request.warpInterval;
  }
  return std::nullopt;
}

BrokenRule checkOrder(const Trace& trace) {
  const Lockstep& lockstep = trace.lockstep;
  for (const CopySync& sync : trace.copySyncs) {
    if (!fitsSources(sync.location, trace.sources) || sync.moment >= lockstep.moments.size())
      return "a commit or a wait has no valid location";
  }
  for (const BarrierPlace& place : lockstep.places) {
    if (!place.location.bytes || !fitsSources(place.location, trace.sources)) return "a place has no valid location";
  }
  for (PremiseId id = 0; id < lockstep.premises.size(); ++id) {
    if (!isWithin(lockstep.premises[id].outer.get(), id)) return "a premise rests on one that is not there";
  }
  for (const Moment& moment : lockstep.moments) {
    if (!isWithin(moment.place.get(), lockstep.places.size()) ||
        !isWithin(moment.premise.get(), lockstep.premises.size())) {
      return "a moment refers to a place or a premise that is not there";
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> whyInvalid(const Trace& trace) {
  if (BrokenRule rule = checkHeader(trace)) return rule;
  if (BrokenRule rule = checkSitesAndPatterns(trace)) return rule;
  if (BrokenRule rule = checkOrder(trace)) return rule;
  return checkRequests(trace);
}

}  // namespace bankscope
