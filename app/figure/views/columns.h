#pragma once

#include "figure/views/chip.h"

namespace bankscope::views {

inline constexpr TextStyle labelStyle{.pixels = 12};
inline constexpr TextStyle smallStyle{.pixels = 11};
inline constexpr TextStyle tinyStyle{.pixels = 10};

/// The margin that a view keeps free at its edges, so that rings are not cut off.
inline constexpr double ringRoom = 3;

/// The height of the caption above a group of rows, which says what the numbers in a narrow gutter mean.
inline constexpr double captionHeight = 16;

/// Returns the gap between rows of this pitch.
double rowGapFor(double pitch);

/// Equal columns for lanes or banks, with a gutter for labels to their left.
struct Columns {
  double left = 0;
  double pitch = 1;
  double gap = 0;
  int count = warpLanes;

  /// Makes a column for each lane, on whole pixels, between a gutter at least `gutter` wide and `right`.
  static Columns between(double gutter, double right);
  /// Divides the same total width into another number of columns.
  Columns dividedAmong(int columns) const { return {left, pitch * count / columns, gap, columns}; }

  double right() const { return left + count * pitch - gap; }
  QRectF cell(BankRun run, double top, double height) const {
    return {left + run.first * pitch, top, run.count * pitch - gap, height};
  }
  QRectF row(double top, double height) const { return cell({0, count}, top, height); }
  /// Where a row's label goes, flush right.
  QRectF gutter(double top, double height) const { return {0, top, left - std::min(10.0, 3 * gap + 2), height}; }
  std::optional<int> at(double x) const;
};

/// The lanes' columns of the wavefronts and memory views, which line up when one stands above the other.
struct WarpColumns {
  Columns lanes;
  Columns banks;
  /// Whether the gutter has room for whole words. Otherwise it holds only numbers, with a caption above them.
  bool roomy = true;

  WarpColumns(const Scene& scene, double width);
};

inline Hit laneHit(int lane) { return {.part = Hit::Part::Lane, .focus = {.lanes = laneBit(lane)}, .lane = lane}; }

/// A row of all 32 lanes. On a worksheet, the word or byte that each lane asks for is written under it.
class LaneStrip {
 public:
  LaneStrip(const Scene& scene, AnswerMode answerMode, const Columns& columns, double top, double chipHeight);

  double bottom() const;
  QRectF rectOf(int lane) const { return columns_.cell({lane}, top_, chipHeight_); }
  std::optional<Hit> hitAt(QPointF point) const;
  void draw(Canvas& canvas, const Highlighting& highlighting, std::optional<int> nextLane) const;

 private:
  Columns columns_;
  double top_ = 0;
  double chipHeight_ = 0;
  QString unit_;
  std::array<QString, warpLanes> wanted_;
  /// Numbers that are wider than a column are staggered over this many lines.
  int wantedLines_ = 0;
};

/// The numbers at the head of the banks' columns.
struct BankHeader {
  Columns columns;
  double top = 0;
  double height = 0;

  double bottom() const { return top + height; }
  QRectF rectOf(BankRun banks) const { return columns.cell(banks, top, height); }
  std::optional<Hit> hitAt(QPointF point) const;
  void draw(Canvas& canvas, const Scene& scene, AnswerMode answerMode) const;
  /// Draws a ring around the highlighted banks' columns, from `start` down to `end`.
  void mark(Canvas& canvas, const Highlighting& highlighting, double start, double end) const;
};

/// Draws a label in a gutter, as large as its row allows.
void drawRowLabel(Canvas& canvas, const QRectF& gutter, const QString& label, const QColor& colour, bool bold = false);

/// Draws a bracket that opens downwards, with a label in its middle.
void drawSpan(Canvas& canvas, const QRectF& rect, const QString& label);

/// Draws a square bracket that opens to the right.
void drawBracket(Canvas& canvas, double x, double top, double bottom);

}  // namespace bankscope::views
