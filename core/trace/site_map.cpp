#include "trace/site_map.h"

#include <map>
#include <tuple>

namespace bankscope {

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
  for (const Site& site : compiled.sites) {
    std::vector<SiteId>& sites = origins.emplace_back(originsOf(site));
    // `a[i] * b[j]` is two loads on one line, which their arrays tell apart.
    std::vector<SiteId> ofItsArray = sites;
    std::erase_if(ofItsArray,
                  [&](SiteId id) { return written.arrayNameOf(written.sites[id]) != compiled.arrayNameOf(site); });
    if (!ofItsArray.empty()) sites = std::move(ofItsArray);
  }
  return {written.sites.size(), std::move(origins)};
}

}  // namespace bankscope
