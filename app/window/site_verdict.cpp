#include "window/site_verdict.h"

#include <algorithm>

#include "analysis/explain/explain.h"
#include "window/chrome/plain_text.h"

namespace bankscope {

Certainty certaintyOf(const Site& site) {
  if (site.unknownRequests > 0 || site.faulty) return Certainty::Partial;
  return site.assumed || site.estimate ? Certainty::Approximate : Certainty::Exact;
}

Certainty certaintyOf(const Reading& reading) {
  Certainty worst = reading.report.complete ? Certainty::Exact : Certainty::Partial;
  for (const Site& site : reading.trace.sites) worst = std::max(worst, certaintyOf(site));
  return worst;
}

QString certaintyMark(Certainty certainty) { return certainty == Certainty::Exact ? "" : "?"; }

QColor SiteVerdict::wash(const Theme& theme) const {
  if (kind == Kind::Free) return theme.neededWash;
  return kind == Kind::Uncertain ? theme.idle : theme.conflictWash;
}

SiteVerdict marginVerdictOf(const Reading& reading, SiteId site) {
  using enum SiteVerdict::Kind;
  const Site& traced = reading.trace.sites[site];
  const int ways = reading.report.sites[site].ways;
  if (traced.faulty) return {Faulty, ways, "error"};
  if (ways == 0 && traced.unknownRequests == 0) return {Uncertain, ways, "not run"};
  if (ways == 0 || (traced.unknownRequests > 0 && ways == 1)) return {Uncertain, ways, "unknown"};
  const Certainty certainty = certaintyOf(traced);
  const QString badge = qtText(badgeFor(ways)) + certaintyMark(certainty);
  if (ways > 1) return {Conflict, ways, badge};
  return {certainty == Certainty::Exact ? Free : Uncertain, ways, badge};
}

}  // namespace bankscope
