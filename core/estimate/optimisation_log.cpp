#include "estimate/optimisation_log.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope::estimate {

void OptimisationLog::noteMerge(std::span<const SiteWidth> members, SiteWidth merged) {
  Entry& owner = sites_[merged.site];
  if (owner.lastBytes == merged.bytes && std::ranges::equal(owner.lastMembers, members)) return;
  owner.lastMembers.assign(members.begin(), members.end());
  owner.lastBytes = merged.bytes;
  for (const SiteWidth& member : members) {
    noteTakeover(merged, member);
    Entry& entry = sites_[member.site];
    entry.mergedBytes = std::max(entry.mergedBytes, merged.bytes);
    for (const SiteWidth& other : members) {
      if (&other != &member) entry.mergedWith.insert(other.site);
    }
  }
}

std::vector<SiteId> OptimisationLog::sitesServedBy(SiteWidth instructions) const {
  std::set<SiteWidth> reached{instructions};
  for (std::vector<SiteWidth> open{instructions}; !open.empty();) {
    const auto taken = takenOver_.find(open.back());
    open.pop_back();
    if (taken == takenOver_.end()) continue;
    for (const SiteWidth& each : taken->second) {
      if (reached.insert(each).second) open.push_back(each);
    }
  }
  std::vector<SiteId> sites{instructions.site};
  for (const SiteWidth& each : reached) {
    if (each.site != instructions.site && each.site != sites.back()) sites.push_back(each.site);
  }
  return sites;
}

std::vector<SiteId> OptimisationLog::mergedWith(SiteId site) const {
  return {sites_[site].mergedWith.begin(), sites_[site].mergedWith.end()};
}

std::string OptimisationLog::noteFor(SiteId site) const {
  static constexpr std::array<std::pair<Transform, std::string_view>, 7> phrases{{
      {Transform::Narrowed, "narrowed to the members that are used"},
      {Transform::LoadReused, "reuses an earlier load"},
      {Transform::StoreForwarded, "takes its value from an earlier store"},
      {Transform::DeadStore, "dropped where a later store overwrites it"},
      {Transform::ArmsJoined, "one request for both arms of the branch"},
      {Transform::Combined, "the warp combines its values, and one lane issues it"},
      {Transform::Regrouped, "unrolled, so that lanes with different trip counts meet in other rounds"},
  }};
  std::vector<std::string> parts;
  if (!sites_[site].mergedWith.empty()) parts.push_back(mergeNoteFor(site));
  for (const auto& [transform, phrase] : phrases) {
    if ((sites_[site].transforms & bitOf(transform)) != 0) parts.emplace_back(phrase);
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string OptimisationLog::mergeNoteFor(SiteId site) const {
  const auto fileOf = [&](SiteId id) { return trace_.sites[id].location.file; };
  const auto lineOf = [&](SiteId id) { return trace_.sites[id].location.line; };
  const Entry& entry = sites_[site];
  std::set<int> lines;
  for (const SiteId other : entry.mergedWith) {
    if (other != site && fileOf(other) == fileOf(site)) lines.insert(lineOf(other));
  }
  std::string merged = fmt::format("merged into {}-byte {}s", entry.mergedBytes, nameOf(trace_.sites[site].op));
  if (lines.empty()) return merged;
  if (lines == std::set{lineOf(site)}) return merged + " with others on its line";
  return fmt::format("{} with line{} {}", merged, lines.size() > 1 ? "s" : "", fmt::join(lines, ", "));
}

}  // namespace bankscope::estimate
