#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "lessons/lesson.h"
#include "pipeline/analysis.h"

namespace bankscope {

/// Where a link in a lesson leads, such as "set:PAD=1&arch=sm_13&line=7&view=array". Every link starts from the
/// lesson's own script, so it shows the same whatever was tried before.
struct Variant {
  std::string script;
  /// The line whose access to show, counted in `script`.
  std::optional<int> line;
  /// Which of a warp's requests on that line, from 0.
  std::optional<int> step;
  /// A view's name; empty to leave the view as it is.
  std::string view;
  /// The chart is to show how many blocks fit.
  bool chartsOccupancy = false;
  /// A presenter's clicker goes through its wavefronts, or through the timeline from barrier to barrier.
  bool isWalked = false;
};

inline constexpr std::string_view variantScheme = "set:";

/// Applies a link to the lesson. Each name in the link is one of the script's constants, or `line`, `step`, `view`,
/// `chart` or `walk`, or else a setting.
Variant variantOf(const Lesson& lesson, std::string_view link, const Analyzer& analyzer,
                  const std::stop_token& stop = {});

/// Returns every "set:" link in the lesson, in order.
std::vector<std::string> linksOf(const Lesson& lesson);

/// Returns how the lesson opens: with its own script, and the line, view and chart of its first link.
Variant openingOf(const Lesson& lesson);

}  // namespace bankscope
