#include "window/site_verdict.h"

#include <algorithm>

#include "analysis/explain/explain.h"
#include "window/chrome/plain_text.h"

namespace bankscope {

Doubt doubtOf(const Site& site) {
  if (site.unknownRequests > 0 || site.faulty) return Doubt::Partial;
  return site.assumed || site.estimate ? Doubt::Uncertain : Doubt::None;
}

Doubt doubtOf(const Reading& reading) {
  Doubt worst = reading.report.complete ? Doubt::None : Doubt::Partial;
  for (const Site& site : reading.trace.sites) worst = std::max(worst, doubtOf(site));
  return worst;
}

QString markOf(Doubt doubt) { return doubt == Doubt::None ? "" : "?"; }

QColor SiteVerdict::wash(const Theme& theme) const {
  if (kind == Kind::Free) return theme.neededWash;
  return kind == Kind::Doubtful ? theme.idle : theme.conflictWash;
}

SiteVerdict marginVerdictOf(const Reading& reading, SiteId site) {
  using enum SiteVerdict::Kind;
  const Site& traced = reading.trace.sites[site];
  const int ways = reading.report.sites[site].ways;
  if (traced.faulty) return {Faulty, ways, "error"};
  if (ways == 0 && traced.unknownRequests == 0) return {Doubtful, ways, "not run"};
  if (ways == 0 || (traced.unknownRequests > 0 && ways == 1)) return {Doubtful, ways, "unknown"};
  const Doubt doubt = doubtOf(traced);
  const QString badge = qtText(badgeFor(ways)) + markOf(doubt);
  if (ways > 1) return {Conflict, ways, badge};
  return {doubt == Doubt::None ? Free : Doubtful, ways, badge};
}

}  // namespace bankscope
