#include "window/site_tracking.h"

#include <algorithm>
#include <tuple>

#include "edit/text_edit.h"

namespace bankscope {
namespace {

/// The first site of least rank, among those that have one.
template <typename Rank>
std::optional<SiteId> bestSite(const Trace& trace, Rank rankOf) {
  std::optional<SiteId> best;
  decltype(rankOf(SiteId{})) bestRank;
  for (SiteId id = 0; id < trace.sites.size(); ++id) {
    if (const auto rank = rankOf(id); rank && (!best || *rank < *bestRank)) {
      best = id;
      bestRank = rank;
    }
  }
  return best;
}

std::string_view arrayNameOf(const Trace& trace, const Site& site) {
  return site.array ? std::string_view(trace.arrays[*site.array].name) : "";
}

bool areAlike(const Trace& after, const Trace& before) {
  return std::ranges::equal(after.sites, before.sites, [&](const Site& now, const Site& then) {
    return now.op == then.op && arrayNameOf(after, now) == arrayNameOf(before, then);
  });
}

}  // namespace

std::optional<SiteId> sameSiteIn(const Trace& after, const Trace& before, SiteId site) {
  const Site& old = before.sites[site];
  const bool sameKernel = after.launch.kernel == before.launch.kernel;
  if (sameKernel && (areAlike(after, before) || (after.sites.size() == 1 && before.sites.size() == 1))) return site;

  const Edits edits = old.range.file == 0 ? editsBetween(before.files.front().text, after.files.front().text) : Edits{};
  const std::int64_t expected = positionAfter(edits, old.range.begin);
  return bestSite(after, [&](SiteId id) -> std::optional<std::int64_t> {
    const Site& candidate = after.sites[id];
    const std::int64_t distance = std::abs(candidate.range.begin - expected);
    const bool same = candidate.range.file == old.range.file && candidate.op == old.op &&
                      (distance == 0 || (sameKernel && candidate.text == old.text));
    return same ? std::optional(distance) : std::nullopt;
  });
}

std::optional<SiteId> siteAtCaret(const Trace& trace, std::uint32_t caret, std::optional<SiteId> preferred) {
  const std::string_view text = trace.files.front().text;
  if (caret > text.size()) return std::nullopt;
  const std::string_view line = lineAt(text, caret);
  const std::size_t lineBegin = line.data() - text.data();
  using Rank = std::tuple<std::uint32_t, std::uint32_t, bool>;
  return bestSite(trace, [&](SiteId id) -> std::optional<Rank> {
    const SourceRange range = trace.sites[id].range;
    if (range.file != 0 || range.end < lineBegin || range.begin > lineBegin + line.size()) return std::nullopt;
    const std::uint32_t nearest = std::clamp(caret, range.begin, range.end);
    return Rank{std::max(nearest, caret) - std::min(nearest, caret), range.end - range.begin, id != preferred};
  });
}

}  // namespace bankscope
