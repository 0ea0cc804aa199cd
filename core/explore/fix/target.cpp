#include "explore/fix/target.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include <fmt/format.h>

#include "model/pausing.h"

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
    mayPauseInTightLoop();
    const Request& request = written.trace.patterns[use.pattern];
    for (int lane : LanesOf(servedLanes(request))) {
      const Address address = request.address[lane];
      ++(address >= target.base && address - target.base + request.bytes <= bytes ? lanes.inside : lanes.outside);
    }
  }
  return lanes;
}

/// Lists the members that are not structs themselves, under their whole paths and with their offsets from the start.
void addLeaves(const std::vector<Field>& fields, const std::string& path, std::uint32_t offset,
               std::vector<Field>& leaves) {
  for (const Field& field : fields) {
    if (field.fields.empty()) {
      leaves.push_back({path + field.name, offset + field.offset, field.bytes, field.elementBytes, field.extents});
    } else {
      addLeaves(field.fields, path + field.name + ".", offset + field.offset, leaves);
    }
  }
}

bool namesMember(const Site& site, const Field& member) {
  const std::size_t at = site.text.find("." + member.name);
  if (at == std::string::npos) return false;
  const auto next = static_cast<unsigned char>(site.text[at + 1 + member.name.size()]);
  return std::isalnum(next) == 0 && next != '_';
}

/// Where members overlap, as in a union, the addresses do not tell whose a site is. It belongs to the one that it
/// names, and otherwise to those that other sites name.
std::vector<SiteId> sitesOfMember(const Reading& written, const Target& target, const Field& member,
                                  const std::vector<Field>& leaves, std::vector<SiteId> sites) {
  std::erase_if(sites, [&](SiteId site) { return lanesOf(written, site, target).inside == 0; });
  const auto namesIt = [&](SiteId site) { return namesMember(written.trace.sites[site], member); };
  const auto namesAnother = [&](SiteId site) {
    return !namesIt(site) && std::ranges::any_of(leaves, [&](const Field& other) {
      const bool overlaps = other.offset < member.offset + member.bytes && member.offset < other.offset + other.bytes;
      return overlaps && namesMember(written.trace.sites[site], other);
    });
  };
  if (std::erase_if(sites, namesAnother) > 0 && std::ranges::none_of(sites, namesIt)) sites.clear();
  return sites;
}

std::vector<Target> partsOf(const Reading& written, ArrayId id, std::vector<SiteId> sites) {
  const SharedArray& array = written.trace.arrays[id];
  Target whole{.name = array.name,
               .array = id,
               .base = array.base,
               .shape = {array.extents, array.elementBytes, array.dynamic},
               .growable = !array.dynamic,
               .sites = std::move(sites)};
  if (array.implicit) whole.shape.extents = {std::bit_ceil(std::max(array.bytes / array.elementBytes, 1U))};
  if (!whole.shape.extents.empty()) return {whole};
  std::vector<Field> leaves;
  addLeaves(array.fields, "", 0, leaves);
  std::vector<Target> parts;
  for (const Field& member : leaves) {
    if (member.extents.empty()) continue;
    Target& part = parts.emplace_back(Target{.name = array.name + "." + member.name,
                                             .array = id,
                                             .member = member.name,
                                             .base = array.base + member.offset,
                                             .shape = {member.extents, member.elementBytes},
                                             .growable = whole.growable});
    part.sites = sitesOfMember(written, part, member, leaves, whole.sites);
  }
  whole.shape.extents = {1};
  return parts.empty() ? std::vector{whole} : parts;
}

}  // namespace

std::vector<Target> targetsOf(const Analysis& analysis) {
  const Trace& trace = analysis.written.trace;
  std::vector<std::vector<SiteId>> sites(trace.arrays.size());
  for (SiteId site = 0; site < trace.sites.size(); ++site) {
    if (const std::optional<ArrayId> array = trace.sites[site].array) sites[*array].push_back(site);
  }
  std::vector<Target> targets;
  for (ArrayId array = 0; array < trace.arrays.size(); ++array) {
    for (Target& target : partsOf(analysis.written, array, std::move(sites[array])))
      targets.push_back(std::move(target));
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

std::vector<std::size_t> targetsToSearch(const Analysis& analysis, std::vector<Advice>& advice) {
  constexpr std::size_t most = 12;
  const std::vector<Target> targets = targetsOf(analysis);
  std::vector<std::int64_t> conflicts(targets.size());
  std::vector<std::size_t> chosen;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    conflicts[index] = countsOf(analysis, targets[index], ReadingKind::Compiled).conflicts;
    if (conflicts[index] > 0) chosen.push_back(index);
  }
  if (chosen.size() <= most) return chosen;
  std::ranges::stable_sort(chosen, std::greater{}, [&](std::size_t index) { return conflicts[index]; });
  const std::string& next = targets[chosen[most]].name;
  advice.push_back(
      {next, fmt::format("Of the {} arrays with conflicts, only the worst {} were searched. The next is {}: "
                         "apply a fix and search again to reach it.",
                         chosen.size(), most, next)});
  chosen.resize(most);
  std::ranges::sort(chosen);
  return chosen;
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
      if (site.assumed) return because(site, "runs on an assumption that takes it out of bounds");
      return because(site, target.member.empty() ? "reaches past it" : "also reaches other bytes of its struct");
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
