#include "analysis/instruction_calls.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/calls.h"

namespace bankscope {
namespace {

using Chain = std::vector<Location>;

/// A hash of a request's addresses within their array, which two readers may place differently. It leaves out the
/// width, so that merged loads match the first of them.
std::uint64_t addressHashOf(const Trace& trace, SiteId site, PatternId pattern) {
  const Request& request = trace.patterns[pattern];
  const std::optional<ArrayId> array = trace.sites[site].array;
  const Address base = array ? trace.arrays[*array].base : 0;
  constexpr std::uint64_t prime = 0x100000001B3;
  std::uint64_t hash = request.active;
  for (int lane = 0; lane < warpLanes; ++lane) {
    if ((request.active & laneBit(lane)) != 0) hash = hash * prime + (request.address[lane] - base);
  }
  return hash;
}

class CallMatcher {
 public:
  CallMatcher(const Reading& written, const Reading& compiled, const SiteMap& map)
      : written_(written.trace), compiled_(compiled), map_(map), ways_(callReportsOf(written)) {}

  Chain chainAt(SiteId instruction) {
    Chain listed = listedChainOf(instruction);
    std::vector<Way> ways;
    for (const SiteId origin : map_.originsOf(instruction)) {
      for (const CallReport& way : ways_[origin]) ways.push_back({origin, &way});
    }
    if (ways.empty()) return listed;

    const auto isListed = [&](const Way& way) {
      const Chain calls = callsOf(way);
      return calls.empty() ? listed.size() == 1 : listed.size() > 1 && isSameLine(calls.back(), listed.back());
    };
    std::ranges::stable_partition(ways, isListed);
    const Chain first = callsOf(ways.front());
    const bool isOneCall = std::ranges::all_of(ways, [&](const Way& way) { return callsOf(way) == first; });
    auto found = ways.begin();
    if (!isOneCall) found = std::ranges::find_if(ways, [&](const Way& way) { return asksForAll(way, instruction); });
    if (found == ways.end() && isListed(ways.front()) && !followsItsLine(instruction)) return listed;

    listed.resize(1);
    if (found != ways.end()) std::ranges::copy(callsOf(*found), std::back_inserter(listed));
    return listed;
  }

 private:
  struct Way {
    SiteId site = 0;
    const CallReport* report = nullptr;
  };

  /// The chain in the line information, without the library's part. It starts at the line of the instruction's site as
  /// written, if it has one.
  Chain listedChainOf(SiteId instruction) const {
    const Sources& sources = compiled_.trace.sources;
    const Location& location = compiled_.trace.sites[instruction].location;
    if (const std::optional<SiteId> owner = map_.ownerOf(instruction)) {
      const Chain chain = chainOf(sources, location);
      const auto own = std::ranges::find_if(
          chain, [&](const Location& each) { return isSameLine(each, written_.sites[*owner].location); });
      if (own != chain.end()) return {own, chain.end()};
    }
    return chainOf(sources, sources.inOwnCode(location));
  }

  Chain callsOf(const Way& way) const {
    const std::vector<CallId>& calls = way.report->calls;
    return calls.empty() ? Chain{} : chainOf(written_.sources, written_.sources.calls[calls.front()]);
  }

  /// Whether the shared access before it has the very same line information, which it may merely have inherited.
  bool followsItsLine(SiteId instruction) const {
    const std::vector<Site>& sites = compiled_.trace.sites;
    return instruction > 0 && sites[instruction - 1].location == sites[instruction].location;
  }

  bool asksForAll(const Way& way, SiteId instruction) {
    if (hashes_.empty()) hashRequests();
    const std::set<std::uint64_t>& asked = hashes_[way.report];
    return std::ranges::all_of(compiled_.report.sites[instruction].uses, [&](const PatternUse& use) {
      return asked.contains(addressHashOf(compiled_.trace, instruction, use.pattern));
    });
  }

  void hashRequests() {
    std::set<std::tuple<SiteId, CallId, PatternId>> seen;
    for (const TracedRequest& request : written_.requests) {
      const std::vector<CallReport>& ways = ways_[request.site];
      const std::optional<CallId> call = request.call.get();
      if (ways.empty() || !seen.emplace(request.site, call ? *call + 1 : 0, request.pattern).second) continue;
      const auto way = std::ranges::find_if(ways, [&](const CallReport& each) {
        return call ? std::ranges::count(each.calls, *call) > 0 : each.calls.empty();
      });
      if (way != ways.end()) hashes_[&*way].insert(addressHashOf(written_, request.site, request.pattern));
    }
  }

  const Trace& written_;
  const Reading& compiled_;
  const SiteMap& map_;
  std::vector<std::vector<CallReport>> ways_;
  /// The requests of each way. They are hashed only if some instruction has several to choose from.
  std::map<const CallReport*, std::set<std::uint64_t>> hashes_;
};

}  // namespace

std::vector<Chain> chainsOfInstructions(const Reading& written, const Reading& compiled, const SiteMap& map) {
  CallMatcher matcher(written, compiled, map);
  std::vector<Chain> chains;
  for (SiteId id = 0; id < compiled.trace.sites.size(); ++id) {
    for (Location& place : chains.emplace_back(matcher.chainAt(id))) place.caller.reset();
  }
  return chains;
}

}  // namespace bankscope
