#include "window/site_verdict.h"

#include <QPainter>
#include <algorithm>

#include "analysis/explain/explain.h"
#include "window/chrome/plain_text.h"

namespace bankscope {
namespace {

std::pair<QColor, QColor> badgeColors(SiteVerdict::Kind kind, const Theme& theme) {
  switch (kind) {
    case SiteVerdict::Kind::Free:
      return {blend(theme.card, theme.needed, 0.16), theme.neededText};
    case SiteVerdict::Kind::NotRun:
    case SiteVerdict::Kind::Uncertain:
      return {theme.header, theme.muted};
    case SiteVerdict::Kind::Conflict:
      return {theme.conflict, theme.onConflict};
    case SiteVerdict::Kind::Faulty:
      break;
  }
  return {theme.error, theme.card};
}

}  // namespace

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
  return kind < Kind::Conflict ? theme.idle : theme.conflictWash;
}

void SiteVerdict::paint(QPainter& painter, const QRectF& row, const Theme& theme, double scale) const {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(textFont(qRound(11.3 * scale), QFont::Bold));
  const double width = std::max(66 * scale, painter.fontMetrics().horizontalAdvance(badge) + 8 * scale);
  const QRectF pill(row.right() - 6 * scale - width, row.center().y() - 9 * scale, width, 18 * scale);
  const auto [ground, ink] = badgeColors(kind, theme);
  painter.setPen(Qt::NoPen);
  painter.setBrush(ground);
  painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);
  painter.setPen(ink);
  painter.drawText(pill, Qt::AlignCenter, badge);
}

SiteVerdict uncostedVerdict() { return {SiteVerdict::Kind::Uncertain, 0, "not costed"}; }

SiteVerdict marginVerdictOf(const Site& site, const SiteReport& report) {
  using enum SiteVerdict::Kind;
  const int ways = report.ways;
  if (site.faulty) return {Faulty, ways, "error"};
  // A compiler makes several versions of a loop, and those that this launch does not take say nothing about the line.
  if (ways == 0 && site.unknownRequests == 0) return {site.pc ? NotRun : Uncertain, ways, "not run"};
  if (ways == 0 || (site.unknownRequests > 0 && ways == 1)) return {Uncertain, ways, "unknown"};
  const Certainty certainty = certaintyOf(site);
  const QString badge = qtText(badgeFor(ways)) + certaintyMark(certainty);
  if (ways > 1) return {Conflict, ways, badge};
  return {certainty == Certainty::Exact ? Free : Uncertain, ways, badge};
}

}  // namespace bankscope
