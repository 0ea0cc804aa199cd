#pragma once

#include "figure/views/columns.h"

namespace bankscope::views {

/// The first step of a worksheet: each lane with its word, and a box for its bank. It has two bands of 16 lanes, so
/// that a number can be written by hand, and so that no lane stands above the bank of its own number.
class LaneTable {
 public:
  /// The scene must outlive the table. It is as wide as the banks' columns.
  LaneTable(const Scene& scene, AnswerMode answerMode, const Columns& banks, double top, bool blankWords = false);

  double bottom() const;
  void draw(Canvas& canvas) const;

 private:
  double bandHeight() const;
  void drawBand(Canvas& canvas, int firstLane, double top) const;
  void drawAnswer(Canvas& canvas, const QRectF& cell, const QString& answer) const;

  const Scene* scene_;
  bool filled_;
  bool blankWords_;
  Columns columns_;
  double top_;
  /// The height of a row that is written in, and of one that is printed.
  double boxHeight_;
  double lineHeight_;
};

/// Draws a box to write in.
void drawBlank(Canvas& canvas, const QRectF& cell);

}  // namespace bankscope::views
