#pragma once

#include "figure/views/chip.h"

namespace bankscope::views {

enum class Swatch : std::uint8_t { Needed, Conflict, Several, SecondPass, Inactive, Idle, Padding };

struct LegendEntry {
  Swatch swatch = Swatch::Needed;
  QString label;
  /// Stands in an idle swatch, as a sample.
  QString number;
};

/// Needed and conflict, as far as the request has them and they may be told.
std::vector<LegendEntry> toneEntries(const Scene& scene, AnswerMode answerMode);

/// The key to a view, and what the request is. It flows over as many lines as it needs.
class Legend {
 public:
  Legend() = default;
  /// Starts at `indent` if it then fits on one line.
  Legend(std::vector<LegendEntry> entries, const QString& caption, double indent, double width);

  /// With the space above it. 0 if it is empty.
  double height() const;
  void draw(Canvas& canvas, double top) const;

 private:
  double widthOfEntry(const LegendEntry& entry) const;

  std::vector<LegendEntry> entries_;
  std::vector<QPointF> places_;
  QString caption_;
  TextStyle style_;
  double width_ = 0;
  int lines_ = 0;
};

}  // namespace bankscope::views
