#pragma once

#include <QColor>
#include <QString>

#include "analysis/analysis.h"
#include "figure/theme.h"

namespace bankscope {

/// A site's cost in a word, for the editor's margin and the table.
struct SiteVerdict {
  /// The more of a reader's attention it needs, the later.
  enum class Kind : std::uint8_t { Free, Doubtful, Conflict, Faulty };

  Kind kind = Kind::Free;
  int ways = 0;
  QString badge;

  bool isWorseThan(const SiteVerdict& other) const { return std::pair(kind, ways) > std::pair(other.kind, other.ways); }
  /// The tint behind a chosen site.
  QColor wash(const Theme& theme) const;
};

SiteVerdict marginVerdictOf(const Analysis& analysis, SiteId site);

}  // namespace bankscope
