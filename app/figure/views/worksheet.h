#pragma once

#include "figure/views/lane_table.h"

namespace bankscope::views {

struct WorksheetOptions {
  double width = 0;
  /// Either `Worksheet` or `AnswerKey`.
  AnswerMode answerMode = AnswerMode::Worksheet;
  /// The rows of the grid. A key says how many more the answer has.
  int rows = 8;
  bool blankWords = false;
  /// Whether each step has its instruction above it. A handout gives them once for all its questions.
  bool instructed = true;
};

/// One request to work out by hand, in two steps: a table of the lanes, and then a grid of banks and wavefronts. Its
/// key is the same sheet, filled in.
class Worksheet {
 public:
  /// The scene must outlive the worksheet.
  Worksheet(const Scene& scene, const WorksheetOptions& options);

  double left() const { return banks_.left; }
  double gridTop() const { return headerTop_; }
  double bottom() const;
  /// With `served`, a key shows only that many wavefronts.
  void draw(Canvas& canvas, std::optional<int> served = {}) const;

 private:
  double rowTop(int row) const;
  int rowsMissing() const;
  void drawLines(Canvas& canvas, const QStringList& lines, double top) const;
  void drawWavefront(Canvas& canvas, const Wavefront& wavefront, int row) const;

  const Scene* scene_;
  WorksheetOptions options_;
  Columns banks_;
  QStringList firstStep_;
  QStringList secondStep_;
  LaneTable lanes_;
  double pitch_;
  double headerTop_;
};

/// Says how a lane's bank is found.
QString bankInstruction(const Arch& arch);
/// Says how the grid is filled in.
QString gridInstruction();
/// Gives the rules by which this request differs from one of a word a lane in one phase. It may be empty.
QString specialRulesOf(const Scene& scene);

}  // namespace bankscope::views
