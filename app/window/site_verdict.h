#pragma once

#include <QColor>
#include <QString>

#include "analysis/report.h"
#include "figure/theme.h"

namespace bankscope {

enum class Certainty : std::uint8_t {
  Exact,
  /// The counts rest on an assumption, or are an estimate.
  Approximate,
  /// They leave out requests that were not analysed.
  Partial,
};

Certainty certaintyOf(const Site& site);
/// Of the block's totals.
Certainty certaintyOf(const Reading& reading);
/// What follows a count: "?", or nothing.
QString certaintyMark(Certainty certainty);

/// A site's cost in a word, for the editor's margin and the table.
struct SiteVerdict {
  /// The more of a reader's attention it needs, the later.
  enum class Kind : std::uint8_t { Free, Uncertain, Conflict, Faulty };

  Kind kind = Kind::Free;
  int ways = 0;
  QString badge;

  bool isWorseThan(const SiteVerdict& other) const { return std::pair(kind, ways) > std::pair(other.kind, other.ways); }
  /// The tint behind a chosen site.
  QColor wash(const Theme& theme) const;
};

SiteVerdict marginVerdictOf(const Reading& reading, SiteId site);

}  // namespace bankscope
