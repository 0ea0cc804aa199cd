#pragma once

#include <QColor>
#include <QString>

#include "analysis/report.h"
#include "figure/theme.h"

class QPainter;
class QRectF;

namespace bankscope {

enum class Certainty : std::uint8_t {
  Exact,
  /// The counts rest on an assumption, or are an estimate.
  Approximate,
  /// The counts leave out requests that were not analysed.
  Partial,
};

Certainty certaintyOf(const Site& site);
/// Returns how certain the totals of the whole block are.
Certainty certaintyOf(const Reading& reading);
/// Returns the mark to put after a count: "?" unless it is exact.
QString certaintyMark(Certainty certainty);

/// A site's cost in a word, for the editor's margin and the table.
struct SiteVerdict {
  /// The values are ordered by how much of the reader's attention they need, least first.
  enum class Kind : std::uint8_t { NotRun, Free, Uncertain, Conflict, Faulty };

  Kind kind = Kind::Free;
  int ways = 0;
  QString badge;

  bool isWorseThan(const SiteVerdict& other) const { return std::pair(kind, ways) > std::pair(other.kind, other.ways); }
  /// The tint behind a chosen site.
  QColor wash(const Theme& theme) const;
  /// Draws the badge as a pill at the right end of `row`, in the middle of its height.
  void paint(QPainter& painter, const QRectF& row, const Theme& theme, double scale = 1) const;
};

SiteVerdict marginVerdictOf(const Site& site, const SiteReport& report);
inline SiteVerdict marginVerdictOf(const Reading& reading, SiteId site) {
  return marginVerdictOf(reading.trace.sites[site], reading.report.sites[site]);
}
/// The verdict on an instruction that reaches shared memory by a way for which no rule is known.
SiteVerdict uncostedVerdict();

}  // namespace bankscope
