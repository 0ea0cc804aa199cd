#include "trace/rules.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "model/pausing.h"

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
    mayPauseInTightLoop();
    if (pattern.active == 0) return "a request has no active lane";
    if (BrokenRule reason = whyInvalid(pattern, trace.launch.arch)) return reason;
  }
  return std::nullopt;
}

/// There may be millions of requests, so all that does not change between them is worked out first.
BrokenRule checkRequests(const Trace& trace) {
  const auto kindOf = [](const auto& each) { return static_cast<int>(each.op) << 8 | each.bytes; };
  std::vector<int> siteKinds(trace.sites.size());
  std::vector<int> patternKinds(trace.patterns.size());
  std::ranges::transform(trace.sites, siteKinds.begin(), kindOf);
  std::ranges::transform(trace.patterns, patternKinds.begin(), kindOf);
  const std::size_t iterations = trace.iterations.size();
  const std::size_t calls = trace.sources.calls.size();
  const std::size_t moments = trace.lockstep.moments.size();
  const std::size_t warps = std::min<std::size_t>(trace.launch.warps(), trace.warpBarriers.size());
  std::vector<std::uint32_t> barriersPassed(warps);
  std::uint64_t turn = 0;
  for (const TracedRequest& request : trace.requests) {
    mayPauseInTightLoop();
    const auto broken = [&](const char* how) {
      return fmt::format("request {} {}", &request - trace.requests.data(), how);
    };
    if (request.site >= siteKinds.size() || request.pattern >= patternKinds.size() ||
        !isWithin(request.iteration.get(), iterations) || !isWithin(request.call.get(), calls)) {
      return broken("refers to a site, pattern, iteration or call that is not there");
    }
    if (request.moment >= moments) return broken("refers to a moment that is not there");
    if (patternKinds[request.pattern] != siteKinds[request.site])
      return broken("differs from its site in operation or width");
    if (request.warp >= warps) return broken("comes from a warp that the block does not have");
    const std::uint64_t ownTurn = std::uint64_t{request.interval} << 32 | request.warp;
    if (ownTurn < turn) return broken("is out of order");
    turn = ownTurn;
    if (request.warpInterval == barriersPassed[request.warp]) continue;
    if (request.warpInterval < barriersPassed[request.warp]) return broken("is out of order");
    if (request.warpInterval > trace.warpBarriers[request.warp].size())
      return broken("has passed more barriers than its warp has");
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
