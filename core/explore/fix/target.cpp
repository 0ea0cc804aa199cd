#include "explore/fix/target.h"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

namespace bankscope::fixing {
namespace {

struct LaneCount {
  int inside = 0;
  int outside = 0;
};

LaneCount lanesOf(const Reading& written, SiteId site, const Target& target) {
  const std::uint64_t bytes = target.shape.bytes();
  LaneCount lanes;
  for (const PatternUse& use : written.report.sites[site].uses) {
    const Request& request = written.trace.patterns[use.pattern];
    for (int lane : LanesOf(servedLanes(request))) {
      const Address address = request.address[lane];
      ++(address >= target.base && address - target.base + request.bytes <= bytes ? lanes.inside : lanes.outside);
    }
  }
  return lanes;
}

std::vector<Target> partsOf(const SharedArray& array, ArrayId id) {
  const Target whole{.name = array.name,
                     .array = id,
                     .base = array.base,
                     .shape = {array.extents, array.elementBytes},
                     .growable = !array.dynamic};
  std::vector<Target> parts;
  if (array.implicit) {
    parts.push_back(whole);
    parts.back().shape.extents = {std::bit_ceil(std::max(array.bytes / array.elementBytes, 1U))};
  } else if (!array.extents.empty()) {
    parts.push_back(whole);
  } else {
    for (const Field& field : array.fields) {
      if (field.extents.empty()) continue;
      parts.push_back({array.name + "." + field.name,
                       id,
                       field.name,
                       array.base + field.offset,
                       {field.extents, field.elementBytes},
                       whole.growable});
    }
  }
  if (parts.empty()) {
    parts.push_back(whole);
    parts.back().shape.extents = {1};
  }
  return parts;
}

}  // namespace

std::vector<Target> targetsOf(const Analysis& analysis) {
  const Trace& trace = analysis.written.trace;
  std::vector<Target> targets;
  for (ArrayId array = 0; array < trace.arrays.size(); ++array) {
    for (Target& target : partsOf(trace.arrays[array], array)) {
      for (SiteId site = 0; site < trace.sites.size(); ++site) {
        if (trace.sites[site].array != array) continue;
        if (target.member.empty() || lanesOf(analysis.written, site, target).inside > 0) target.sites.push_back(site);
      }
      targets.push_back(std::move(target));
    }
  }
  return targets;
}

std::vector<SiteId> sitesUnder(const Analysis& analysis, ReadingKind reading, SiteId written) {
  return reading == ReadingKind::Written ? std::vector{written} : analysis.siteMap.ownedBy(written);
}

Counts countsOf(const Analysis& analysis, const Target& target, ReadingKind reading) {
  Counts counts;
  for (const SiteId written : target.sites) {
    for (const SiteId site : sitesUnder(analysis, reading, written))
      counts += analysis.reading(reading).report.sites[site].counts;
  }
  return counts;
}

bool hasConflicts(const Analysis& analysis, const Target& target) {
  return countsOf(analysis, target, ReadingKind::Compiled).conflicts > 0;
}

std::optional<std::string> whyUnprovable(const Analysis& analysis, const Target& target) {
  const Trace& trace = analysis.written.trace;
  const auto because = [&](const Site& site, std::string_view what) {
    return fmt::format("No rewrite of {} is offered, because {} {}.", target.name, mentionOf(trace, site), what);
  };
  for (const Site& site : trace.sites) {
    if (site.unknownRequests == 0) continue;
    if (site.array == target.array) return because(site, "was not analysed");
    if (!site.array) return because(site, "was not analysed, and may reach it");
  }
  for (const SiteId id : target.sites) {
    const Site& site = trace.sites[id];
    if (site.faulty) return because(site, "is out of bounds or misaligned");
    if (lanesOf(analysis.written, id, target).outside > 0) {
      return because(site, site.assumed ? "runs on an assumption that takes it out of bounds" : "reaches past it");
    }
  }
  if (trace.arrays[target.array].unknownStores) {
    return fmt::format("No rewrite of {} is offered, because code that was not analysed may write to it.", target.name);
  }
  return std::nullopt;
}

std::string mentionOf(const Trace& trace, const Site& site) {
  return fmt::format("{} on {}", site.text, lineNameOf(trace.sources, site.location));
}

}  // namespace bankscope::fixing
