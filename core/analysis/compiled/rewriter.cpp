#include "analysis/compiled/rewriter.h"

#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace bankscope::compiled {

void Rewriter::remove(Access& access, Effect why) {
  access.removed = true;
  note(access.site, why);
}

std::optional<Access> Rewriter::reshaped(const Access& access, int shift, int bytes) {
  const std::uint64_t key = std::uint64_t{access.pattern} << 32 | static_cast<std::uint8_t>(shift) << 8 | bytes;
  const auto [known, isNew] = reshapes_.try_emplace(key);
  if (isNew) {
    Request request = patternOf(access);
    request.bytes = bytes;
    for (const int lane : LanesOf(request.active)) request.address[lane] += shift;
    if (!whyInvalid(request, trace_.launch.arch)) known->second = intern(request);
  }
  if (!known->second) return std::nullopt;
  Access result = access;
  result.pattern = *known->second;
  result.place.offset += shift;
  result.place.bytes = bytes;
  return result;
}

void Rewriter::joinArms(Access& kept, Access& other) {
  Request request = patternOf(kept);
  for (const int lane : LanesOf(other.active)) request.place(lane, patternOf(other).address[lane]);
  kept.pattern = intern(request);
  kept.active = request.active;
  note(kept.site, Effect::ArmsJoined);
  remove(other, Effect::ArmsJoined);
}

void Rewriter::combineLanes(Access& access) {
  const int lane = lowestLane(access.active);
  Request request{.op = access.op, .bytes = access.place.bytes};
  request.place(lane, patternOf(access).address[lane]);
  access.pattern = intern(request);
  access.active = request.active;
  note(access.site, Effect::Combined);
}

void Rewriter::noteMerge(std::span<const SiteId> sites, int bytes) {
  for (std::size_t i = 0; i < sites.size(); ++i) {
    note(sites[i], Effect::Merged);
    History& history = histories_[sites[i]];
    history.mergedBytes = std::max(history.mergedBytes, bytes);
    for (std::size_t j = 0; j < sites.size(); ++j) {
      if (j != i) history.mergedWith.insert(sites[j]);
    }
  }
}

std::vector<SiteId> Rewriter::mergedWith(SiteId site) const {
  return {histories_[site].mergedWith.begin(), histories_[site].mergedWith.end()};
}

std::string Rewriter::noteFor(SiteId site) const {
  static constexpr std::array<std::pair<Effect, std::string_view>, 6> phrases{{
      {Effect::Narrowed, "narrowed to the members that are used"},
      {Effect::Repeated, "reuses an earlier load"},
      {Effect::Forwarded, "takes its value from an earlier store"},
      {Effect::Overwritten, "dropped where a later store overwrites it"},
      {Effect::ArmsJoined, "one request for both arms of the branch"},
      {Effect::Combined, "the warp combines its values, and one lane issues it"},
  }};
  const auto has = [&](Effect effect) { return (histories_[site].effects >> static_cast<unsigned>(effect) & 1U) != 0; };
  std::vector<std::string> parts;
  if (has(Effect::Merged)) parts.push_back(mergeNoteFor(site));
  for (const auto& [effect, phrase] : phrases) {
    if (has(effect)) parts.emplace_back(phrase);
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string Rewriter::mergeNoteFor(SiteId site) const {
  const auto lineOf = [&](SiteId id) { return trace_.startOf(trace_.sites[id].range).line; };
  const History& history = histories_[site];
  std::set<int> lines;
  for (const SiteId other : history.mergedWith) {
    if (other != site) lines.insert(lineOf(other));
  }
  std::string merged = fmt::format("merged into {}-byte {}s", history.mergedBytes, nameOf(trace_.sites[site].op));
  if (lines.empty()) return merged;
  if (lines == std::set{lineOf(site)}) return merged + " with others on its line";
  return fmt::format("{} with line{} {}", merged, lines.size() > 1 ? "s" : "", fmt::join(lines, ", "));
}

PatternId Rewriter::intern(const Request& request) {
  const auto [known, isNew] = made_.try_emplace(request, static_cast<PatternId>(patterns_.size()));
  if (isNew) patterns_.push_back(request);
  return known->second;
}

}  // namespace bankscope::compiled
