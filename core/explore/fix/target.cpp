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

LaneCount lanesOf(const Report& report, SiteId site, const Target& target) {
  const std::uint64_t bytes = target.shape.bytes();
  LaneCount lanes;
  for (const PatternUse& use : report.sites[site].written.uses) {
    const Request& request = report.patterns[use.pattern];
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
  const Trace& trace = analysis.trace;
  std::vector<Target> targets;
  for (ArrayId array = 0; array < trace.arrays.size(); ++array) {
    for (Target& target : partsOf(trace.arrays[array], array)) {
      for (SiteId site = 0; site < trace.sites.size(); ++site) {
        if (trace.sites[site].array != array) continue;
        if (target.member.empty() || lanesOf(analysis.report, site, target).inside > 0) target.sites.push_back(site);
      }
      targets.push_back(std::move(target));
    }
  }
  return targets;
}

Counts countsOf(const Report& report, const Target& target, SiteCost SiteReport::* reading) {
  Counts counts;
  for (const SiteId site : target.sites) counts += (report.sites[site].*reading).counts;
  return counts;
}

bool hasConflicts(const Analysis& analysis, const Target& target) {
  return countsOf(analysis.report, target, &SiteReport::compiled).conflicts > 0;
}

std::optional<std::string> whyUnprovable(const Analysis& analysis, const Target& target) {
  const Trace& trace = analysis.trace;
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
    if (lanesOf(analysis.report, id, target).outside > 0) {
      return because(site, site.assumed ? "runs on an assumption that takes it out of bounds" : "reaches past it");
    }
  }
  if (trace.arrays[target.array].unknownStores) {
    return fmt::format("No rewrite of {} is offered, because code that was not analysed may write to it.", target.name);
  }
  return std::nullopt;
}

std::string mentionOf(const Trace& trace, const Site& site) {
  return fmt::format("{} on {}", site.text, lineNameOf(trace, site.range));
}

}  // namespace bankscope::fixing
