#include "trace/site_map.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "model/pausing.h"

namespace bankscope {
namespace {

/// The offsets in its array of the lowest and the highest address of a site.
struct Reach {
  Address lowest = ~Address{0};
  Address highest = 0;
};

std::vector<Reach> reachOfSites(const Trace& trace) {
  std::vector<Reach> all(trace.sites.size());
  std::vector<OptionalId> lastPattern(trace.sites.size());
  for (const TracedRequest& request : trace.requests) {
    mayPauseInTightLoop();
    const std::optional<ArrayId> array = trace.sites[request.site].array;
    if (!array || std::exchange(lastPattern[request.site], OptionalId(request.pattern)).get() == request.pattern)
      continue;
    const Request& pattern = trace.patterns[request.pattern];
    for (const int lane : LanesOf(servedLanes(pattern))) {
      const Address offset = pattern.address[lane] - trace.arrays[*array].base;
      all[request.site] = {std::min(all[request.site].lowest, offset), std::max(all[request.site].highest, offset)};
    }
  }
  return all;
}

bool isSharedStruct(const SharedArray& array) { return array.extents.empty() && !array.fields.empty(); }

/// Keeps the sites that pass the test, unless none does.
template <typename Test>
void narrow(std::vector<SiteId>& sites, Test passes) {
  if (std::ranges::any_of(sites, passes)) std::erase_if(sites, std::not_fn(passes));
}

}  // namespace

SiteMap::SiteMap(std::size_t writtenSites, std::vector<std::vector<SiteId>> origins)
    : origins_(std::move(origins)), compiled_(writtenSites) {
  for (SiteId compiled = 0; compiled < origins_.size(); ++compiled) {
    for (const SiteId written : origins_[compiled]) compiled_[written].push_back(compiled);
  }
}

std::optional<SiteId> SiteMap::ownerOf(SiteId compiled) const {
  return origins_[compiled].empty() ? std::nullopt : std::optional(origins_[compiled].front());
}

std::vector<SiteId> SiteMap::ownedBy(SiteId written) const {
  std::vector<SiteId> owned = compiled_[written];
  std::erase_if(owned, [&](SiteId compiled) { return ownerOf(compiled) != written; });
  return owned;
}

SiteMap siteMapByLine(const Trace& written, const Trace& compiled) {
  // Two readers number their files differently, so files go by name.
  using Line = std::tuple<std::string_view, int, OpGroup>;
  std::map<Line, std::vector<SiteId>> onLine;
  for (SiteId id = 0; id < written.sites.size(); ++id) {
    const Site& site = written.sites[id];
    onLine[{written.sources.fileNameOf(site.location), site.location.line, groupOf(site.op)}].push_back(id);
  }
  const auto originsOf = [&](const Site& site) -> std::vector<SiteId> {
    for (Location at = site.location;; at = compiled.sources.calls[*at.caller]) {
      const auto found = onLine.find({compiled.sources.fileNameOf(at), at.line, groupOf(site.op)});
      if (at.file && found != onLine.end()) return found->second;
      if (!at.caller) return {};
    }
  };
  std::vector<std::vector<SiteId>> origins;
  const bool hasStructs = std::ranges::any_of(written.arrays, isSharedStruct);
  const std::vector<Reach> writtenReach = hasStructs ? reachOfSites(written) : std::vector<Reach>();
  const std::vector<Reach> compiledReach = hasStructs ? reachOfSites(compiled) : std::vector<Reach>();
  for (const Site& site : compiled.sites) {
    std::vector<SiteId>& sites = origins.emplace_back(originsOf(site));
    // `a[i] * b[j]` is two loads on one line, which their arrays tell apart. For `s.a[i] * s.b[j]` it takes addresses.
    narrow(sites, [&](SiteId id) { return written.arrayNameOf(written.sites[id]) == compiled.arrayNameOf(site); });
    narrow(sites, [&](SiteId id) {
      const std::optional<ArrayId> array = written.sites[id].array;
      if (!array || !isSharedStruct(written.arrays[*array])) return true;
      const Reach& own = compiledReach[origins.size() - 1];
      return writtenReach[id].lowest <= own.highest && own.lowest <= writtenReach[id].highest;
    });
  }
  return {written.sites.size(), std::move(origins)};
}

}  // namespace bankscope
