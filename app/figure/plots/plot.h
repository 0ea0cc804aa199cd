#pragma once

#include <optional>
#include <vector>

#include "figure/canvas.h"
#include "figure/picture.h"
#include "figure/plots/chart.h"
#include "replay/comparison.h"

namespace bankscope {

/// A part of a plot that stands for something: a value of a sweep, or a site.
struct PlotMark {
  QRectF rect;
  std::int64_t id = 0;
  /// The tooltip is plain text, not markup.
  QString tooltip;
  bool chosen = false;
};

/// A plot at one size. The screen and every kind of file show its picture.
struct PlotLayout {
  Picture picture;
  std::vector<PlotMark> marks;
};

namespace plots {

inline constexpr TextStyle noteStyle{.pixels = 12};
inline constexpr TextStyle verdictStyle{.pixels = 13, .bold = true};
inline constexpr int lineHeight = 17;

/// One line of text beside a chart.
struct Label {
  QRectF rect;
  QString text;
  QColor colour;
  TextStyle style = noteStyle;
  Qt::AlignmentFlag align = Qt::AlignLeft;
};

struct LegendKey {
  QString label;
  QColor colour;
  /// If this is not set, the key shows the square that stands for a bar.
  std::optional<Symbol> symbol;
};

/// A chart with the text around it.
class AnnotatedChart {
 public:
  AnnotatedChart(QSizeF size, const Theme& theme) : size_(size), theme_(&theme) {}

  void add(Label label) { labels_.push_back(std::move(label)); }
  /// Adds text wrapped to the full width, and returns the y of its bottom.
  double addParagraph(double top, const QString& text, const QColor& colour, TextStyle style = noteStyle);
  /// Adds a caption across the top, with the legend at its right end, or below it if both do not fit. Returns the y of
  /// the bottom.
  double addHeading(const QString& caption, const QColor& colour, TextStyle style, const std::vector<LegendKey>& keys);
  /// Returns the finished picture. The chart is left out if its area is too small.
  Picture finish(const Chart& chart, QString altText) const;

 private:
  QSizeF size_;
  const Theme* theme_;
  std::vector<Label> labels_;
  std::vector<std::pair<QPointF, LegendKey>> keys_;
};

/// Puts a tick, a cross or a similar sign before the verdict, so that colour is not the only cue.
QString signedVerdict(std::optional<Agreement> agreement, std::string_view verdict);
QColor colourOf(std::optional<Agreement> agreement, const Theme& theme);

/// Returns the width that the axis's labels take to the left of a chart.
int widthOfTicks(const Axis& axis);

}  // namespace plots
}  // namespace bankscope
