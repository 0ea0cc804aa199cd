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
enum class Panel : std::uint8_t { Wavefronts, Memory, Array, Bits, Cost, Sweep, Agreement };

inline constexpr Names<7> panelNames{"wavefronts", "memory", "array", "bits", "cost", "sweep", "agreement"};

Panel panelOf(ViewKind view);
/// None for a plot.
std::optional<ViewKind> viewOf(Panel panel);

/// One or more, each once.
using Panels = std::vector<Panel>;

bool shows(const Panels& panels, Panel panel);
bool hasView(const Panels& panels);
bool hasPlot(const Panels& panels);
/// False where all of them are of the whole script.
bool showsOneRequest(const Panels& panels);

/// A new value for a constant or a kernel's argument.
struct Change {
  std::string name;
  std::string value;

  bool operator==(const Change&) const = default;
};

/// What a figure is of. Changing it may mean running scripts again.
struct FigureSubject {
  Panels panels{Panel::Wavefronts};
  RequestChoice request;
  /// Sets the script after this fix beside it. The best is 1.
  std::optional<int> fix;
  /// Sets the script after this change beside it.
  std::optional<Change> change;
  /// For a sweep.
  std::optional<Variation> variation;
  /// Makes that sweep the whole block's as compiled, whichever request is chosen. It is so too if the request is
  /// one as compiled.
  bool compiledSweep = false;

  bool operator==(const FigureSubject&) const = default;
};

/// As flags and files spell them: "memory,cost", "PAD=1", "PAD=0..8".
std::string spelling(const Panels& panels);
std::string spelling(const Change& change);
std::string spelling(const Variation& variation);

/// Each error says what it takes instead, as that of a flag does.
tl::expected<Panels, std::string> parsePanels(std::string_view text);
tl::expected<Change, std::string> parseChange(std::string_view text);

}  // namespace bankscope
