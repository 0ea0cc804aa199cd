#include "edit/drawing.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "edit/lane_condition.h"
#include "edit/lane_formula.h"
#include "edit/settings.h"
#include "edit/text_edit.h"

namespace bankscope {
namespace {

LaneMask lanesOf(const Drawing& drawing) {
  LaneMask lanes = 0;
  for (int lane = 0; lane < warpLanes; ++lane) lanes |= drawing[lane] ? laneBit(lane) : 0;
  return lanes;
}

std::string tableOf(const Drawing& drawing) {
  std::string entries;
  for (const auto& index : drawing) entries += (entries.empty() ? "" : ", ") + (index ? std::to_string(*index) : "_");
  return "{" + entries + "}[lane]";
}

/// A drawing written as an index formula, and the `if (...) ` that goes before it when some lanes are off.
struct GuardedIndex {
  std::string guard;
  std::string index;
};

std::optional<GuardedIndex> guardedIndexFor(const Drawing& drawing) {
  const LaneMask lanes = lanesOf(drawing);
  if (lanes == 0) return GuardedIndex{"if (0) ", "0"};
  const std::optional<std::string> condition = lanes == allLanes ? "" : conditionFor(lanes);
  if (!condition) return std::nullopt;
  const std::optional<LaneFormula> formula = formulaFor(drawing);
  if (!formula) return std::nullopt;
  return GuardedIndex{lanes == allLanes ? "" : fmt::format("if ({}) ", *condition), formula->text};
}

/// Returns the `a[` before the index, or nothing if the expression names no array.
std::string_view openingOf(std::string_view text, const ExpressionOutline& expression) {
  const std::size_t begin =
      expression.condition ? text.find(')', expression.condition->end) + 1 : expression.whole.begin;
  if (begin >= expression.index.begin) return {};
  const std::string_view opening = trimmed(text.substr(begin, expression.index.begin - begin));
  return opening.ends_with('[') && !opening.starts_with('{') ? opening : "";
}

}  // namespace

Drawing drawingOf(const Request& request) {
  Drawing drawing;
  for (int lane : LanesOf(request.active)) drawing[lane] = request.address[lane] / request.bytes;
  return drawing;
}

std::string expressionFor(const Drawing& drawing) {
  const std::optional<GuardedIndex> guarded = guardedIndexFor(drawing);
  return guarded ? guarded->guard + guarded->index : tableOf(drawing);
}

Edits writeDrawing(std::string_view text, const Outline& outline, const Drawing& drawing, Dim3 block) {
  if (!outline.expression) return {};
  const ExpressionOutline& expression = *outline.expression;
  const std::optional<GuardedIndex> guarded = guardedIndexFor(drawing);
  const std::string_view opening = openingOf(text, expression);

  std::string line = guarded ? guarded->guard : "";
  std::vector<Setting> settings;
  if (guarded && !opening.empty()) {
    line +=
        fmt::format("{}{}{}", opening, guarded->index, textIn(text, {0, expression.index.end, expression.whole.end}));
  } else {
    line += guarded ? guarded->index : tableOf(drawing);
    // A table replaces the whole line, so a setting must now say what the `= 0` said.
    if (!opening.empty() && expression.op == Op::Store) settings.push_back({"op", "store"});
  }
  const bool appended = expression.whole.begin == expression.whole.end;
  if (appended && lineStartAt(text, expression.whole.begin) != expression.whole.begin)
    line.insert(0, lineEndingOf(text));
  if (std::cmp_greater_equal(highestLane(lanesOf(drawing)), block.volume())) {
    settings.push_back({"block", std::to_string(warpLanes)});
  }
  Edits edits = setSettings(text, outline, settings);
  edits.push_back(replacing(expression.whole, std::move(line)));
  return tidied(text, std::move(edits));
}

std::optional<Drawing> continued(const Drawing& drawing) {
  Drawing seed = drawing;
  const LaneMask lanes = lanesOf(drawing);
  if (lanes == 0) return std::nullopt;
  if (laneCount(lanes) == 1) {
    // One lane shows no stride, and its neighbours most likely take the neighbouring elements.
    const int lane = lowestLane(lanes);
    if (lane + 1 < warpLanes) seed[lane + 1] = *seed[lane] + 1;
    if (lane > 0 && *seed[lane] > 0) seed[lane - 1] = *seed[lane] - 1;
  }
  const std::optional<LaneFormula> formula = formulaFor(seed);
  if (!formula) return std::nullopt;
  for (int lane : LanesOf(~lanes)) {
    if (formula->values[lane] >= 0) seed[lane] = formula->values[lane];
  }
  return seed == drawing ? std::nullopt : std::optional(seed);
}

std::string scriptFor(const Request& request, const Arch& arch) {
  const std::string text = expressionFor(drawingOf(request)) + "\n";
  return applyEdits(text, setSettings(text, {}, settingsFor(request, arch)));
}

}  // namespace bankscope
