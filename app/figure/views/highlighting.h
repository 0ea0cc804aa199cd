#pragma once

#include "figure/lanes.h"
#include "figure/view.h"

namespace bankscope::views {

enum class Tone : std::uint8_t { Off, Neutral, Needed, Conflict };

struct ChipStyle {
  Tone tone = Tone::Neutral;
  /// Set for lanes that have not been served yet, or are outside the focus.
  bool faded = false;
  bool ringed = false;
};

/// Decides which lanes and banks are highlighted and which are faded, in the same way for all views.
class Highlighting {
 public:
  Highlighting(const Scene& scene, AnswerMode answerMode, const ViewState& state);

  /// Returns the style for lanes that are drawn as one chip. It shows a conflict if any of them has one in any
  /// wavefront.
  ChipStyle of(LaneMask lanes) const { return of(lanes, (lanes & conflicting_) != 0); }
  ChipStyle of(LaneMask lanes, bool conflict) const;

  /// The lanes that the focus, the present wavefront or the explanation points at.
  LaneMask stressed() const { return stressed_; }
  /// The banks that the focus or the explanation points at.
  std::optional<BankRun> marked() const { return marked_; }

 private:
  bool coloured_;
  LaneMask served_;
  LaneMask conflicting_;
  LaneMask ringed_ = 0;
  LaneMask faded_ = 0;
  LaneMask stressed_ = 0;
  std::optional<BankRun> marked_;
};

}  // namespace bankscope::views
