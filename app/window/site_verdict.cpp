#include "window/site_verdict.h"

#include "analysis/explain/explain.h"
#include "window/chrome/plain_text.h"

namespace bankscope {

QColor SiteVerdict::wash(const Theme& theme) const {
  if (kind == Kind::Free) return theme.neededWash;
  return kind == Kind::Doubtful ? theme.idle : theme.conflictWash;
}

SiteVerdict marginVerdictOf(const Analysis& analysis, SiteId site) {
  using enum SiteVerdict::Kind;
  const Site& traced = analysis.trace.sites[site];
  const int ways = analysis.report.sites[site].written.ways;
  if (traced.faulty) return {Faulty, ways, "error"};
  if (ways == 0 && traced.unknownRequests == 0) return {Doubtful, ways, "not run"};
  if (ways == 0 || (traced.unknownRequests > 0 && ways == 1)) return {Doubtful, ways, "unknown"};
  const bool doubtful = traced.assumed || traced.estimate || traced.unknownRequests > 0;
  const QString badge = qtText(badgeFor(ways)) + (doubtful ? "?" : "");
  if (ways > 1) return {Conflict, ways, badge};
  return {doubtful ? Doubtful : Free, ways, badge};
}

}  // namespace bankscope
