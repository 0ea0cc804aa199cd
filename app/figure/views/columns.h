#pragma once

#include "figure/views/chip.h"

namespace bankscope::views {

inline constexpr TextStyle labelStyle{.pixels = 12};
inline constexpr TextStyle smallStyle{.pixels = 11};
inline constexpr TextStyle tinyStyle{.pixels = 10};

/// What a view keeps free at its edges, for rings.
inline constexpr double ringRoom = 3;

/// Of the line above some rows that says what the numbers in a narrow gutter are.
inline constexpr double captionHeight = 16;

/// Between rows of this pitch.
double rowGapFor(double pitch);

/// Equal columns for lanes or banks, with a gutter for labels to their left.
struct Columns {
  double left = 0;
  double pitch = 1;
  double gap = 0;
  int count = warpLanes;

  /// A column for each lane, on whole pixels, between a gutter at least this wide and `right`.
  static Columns between(double gutter, double right);
  /// The same width, divided among so many.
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
  /// The gutter has room for whole words. Otherwise it holds numbers, under captions.
  bool roomy = true;

  WarpColumns(const Scene& scene, double width);
};

inline Hit laneHit(int lane) { return {.part = Hit::Part::Lane, .focus = {.lanes = laneBit(lane)}, .lane = lane}; }

/// All 32 lanes in a row, and under them on a worksheet what each asks for.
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
  /// Long numbers take turns on several lines.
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
  /// Rings the marked banks' column from `start` down to `end`.
  void mark(Canvas& canvas, const Highlighting& highlighting, double start, double end) const;
};

/// A label in a gutter, as large as its row allows.
void drawRowLabel(Canvas& canvas, const QRectF& gutter, const QString& label, const QColor& colour, bool bold = false);

/// A bracket that opens downwards, with a label in its middle.
void drawSpan(Canvas& canvas, const QRectF& rect, const QString& label);

/// A square bracket that opens to the right.
void drawBracket(Canvas& canvas, double x, double top, double bottom);

}  // namespace bankscope::views
