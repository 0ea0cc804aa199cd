#include "edit/site_tracking.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "edit/text_edit.h"

namespace bankscope {
namespace {

/// Where the location is expected once the script has been edited.
Location movedByEdit(Location location, const Sources& before, const Sources& after) {
  if (!before.isScript(location.file) || !after.script || !location.bytes) return location;
  const std::string& text = after.files[*after.script].text;
  const std::uint32_t begin =
      positionAfter(editsBetween(before.files[*before.script].text, text), location.bytes->begin);
  const LineColumn start = lineColumnAt(text, std::min<std::size_t>(begin, text.size()));
  return {.file = after.script, .line = start.line, .column = start.column};
}

}  // namespace

SiteKey keyOf(const Trace& trace, SiteId site) {
  const Site& it = trace.sites[site];
  const bool inScript = trace.sources.isScript(it.location.file);
  return {inScript ? "" : std::string(trace.sources.fileNameOf(it.location)), it.location.line, it.text, it.op};
}

std::optional<SiteId> sameSiteIn(const Trace& after, const Trace& before, SiteId site) {
  // Most edits add and remove no site, and some, like a fix, change too many lines for a position to be followed.
  const auto isAlike = [&](const Site& now, const Site& then) {
    return now.op == then.op && after.arrayNameOf(now) == before.arrayNameOf(then);
  };
  if (std::ranges::equal(after.sites, before.sites, isAlike)) return site;

  const Location expected = movedByEdit(before.sites[site].location, before.sources, after.sources);
  const SiteKey wanted = keyOf(before, site);
  std::optional<std::tuple<int, int, SiteId>> nearest;
  for (SiteId id = 0; id < after.sites.size(); ++id) {
    const SiteKey key = keyOf(after, id);
    const std::tuple distance{std::abs(key.line - expected.line),
                              std::abs(after.sites[id].location.column - expected.column), id};
    const bool inItsPlace = distance == std::tuple(0, 0, id);
    if (key.file != wanted.file || key.op != wanted.op || !(inItsPlace || key.text == wanted.text)) continue;
    nearest = std::min(nearest.value_or(distance), distance);
  }
  if (nearest) return std::get<2>(*nearest);
  return after.sites.size() == before.sites.size() ? std::optional(site) : std::nullopt;
}

}  // namespace bankscope
