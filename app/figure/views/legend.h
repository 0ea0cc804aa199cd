#pragma once

#include "figure/views/chip.h"

namespace bankscope::views {

enum class Swatch : std::uint8_t {
  Needed,
  Conflict,
  Several,
  SecondPass,
  Inactive,
  Idle,
  Padding,
  Refetched,
  /// These are the timeline's. An entry with none is only a remark.
  ExtraWavefronts,
  Store,
  Barrier,
  Race,
  None
};

struct LegendEntry {
  Swatch swatch = Swatch::Needed;
  QString label;
  /// A sample number to draw in an idle swatch.
  QString number;
};

/// Returns the entries for lanes that are served at once and, if the request has any, for conflicts. There are none if
/// the mode hides the answer.
std::vector<LegendEntry> toneEntries(const Scene& scene, AnswerMode answerMode);

/// The key to a view's colours, and a caption that describes the request. It wraps over as many lines as it needs.
class Legend {
 public:
  Legend() = default;
  /// The legend starts at `indent` if it then fits on one line.
  Legend(std::vector<LegendEntry> entries, const QString& caption, double indent, double width);

  /// The height includes the space above the legend. It is 0 for an empty legend.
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
