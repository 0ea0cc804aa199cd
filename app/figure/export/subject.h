#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explore/sweep/variation.h"
#include "figure/choice.h"
#include "figure/names.h"
#include "figure/view.h"

namespace bankscope {

/// A view or a plot. The views come first, in the order of `ViewKind`.
enum class Panel : std::uint8_t { Wavefronts, Memory, Array, Bits, Timeline, Cost, Sweep, Agreement };

inline constexpr Names<8> panelNames{"wavefronts", "memory", "array", "bits", "timeline", "cost", "sweep", "agreement"};

Panel panelOf(ViewKind view);
/// Returns nothing for a plot.
std::optional<ViewKind> viewOf(Panel panel);

/// A list of at least one panel, with none repeated.
using Panels = std::vector<Panel>;

bool shows(const Panels& panels, Panel panel);
bool hasView(const Panels& panels);
bool hasPlot(const Panels& panels);
/// Returns false if every panel is about the whole script, as a sweep is.
bool showsOneRequest(const Panels& panels);

/// A new value for a constant or a kernel's argument.
struct Change {
  std::string name;
  std::string value;

  bool operator==(const Change&) const = default;
};

/// What a figure shows, as opposed to how it looks. Changing it may mean running scripts again.
struct FigureSubject {
  Panels panels{Panel::Wavefronts};
  RequestChoice request;
  /// Shows the script with this fix applied as the "after" side. The best fix is number 1.
  std::optional<int> fix;
  /// Shows the script with this change applied as the "after" side.
  std::optional<Change> change;
  /// What the sweep varies, if there is a sweep. An animation has a frame for each value.
  std::optional<Variation> variation;
  /// Makes the sweep count the whole block as compiled, whichever request is chosen. Choosing a request as compiled has
  /// the same effect.
  bool compiledSweep = false;
  /// Whether the figure is an animation. That follows from its format, so a file does not carry it.
  bool animated = false;

  bool operator==(const FigureSubject&) const = default;
};

/// These spell a value as it is written in flags and files: "memory,cost", "PAD=1", "PAD=0..8".
std::string spelling(const Panels& panels);
std::string spelling(const Change& change);
std::string spelling(const Variation& variation);

/// Each error describes what is accepted, so that it can follow "--flag takes".
tl::expected<Panels, std::string> parsePanels(std::string_view text);
tl::expected<Change, std::string> parseChange(std::string_view text);

}  // namespace bankscope
