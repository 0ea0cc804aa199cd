#include "figure/plots/plot.h"

#include <QPainterPath>
#include <cmath>

namespace bankscope::plots {
namespace {

constexpr double keyRoom = 16;
constexpr double keyGap = 14;

void drawKey(Canvas& canvas, QPointF centre, const LegendKey& key) {
  const QRectF square(centre - QPointF(5, 5), QSizeF(10, 10));
  if (key.symbol == Symbol::Diamond) {
    QPainterPath diamond(centre + QPointF(0, -5));
    for (const QPointF corner : {QPointF(5, 0), QPointF(0, 5), QPointF(-5, 0)}) diamond.lineTo(centre + corner);
    diamond.closeSubpath();
    canvas.stroke(diamond, key.colour, 1.5);
  } else if (key.symbol == Symbol::Cross) {
    for (const double slant : {-3.5, 3.5}) {
      canvas.line(centre - QPointF(3.5, slant), centre + QPointF(3.5, slant), key.colour, 1.5);
    }
  } else {
    canvas.box(key.symbol ? square.adjusted(1, 1, -1, -1) : square, key.colour, key.symbol ? 4 : 2);
  }
}

}  // namespace

double AnnotatedChart::addParagraph(double top, const QString& text, const QColor& colour, TextStyle style) {
  for (const QString& line : wrapped(text, style, size_.width())) {
    add({{0, top, size_.width(), lineHeight}, line, colour, style});
    top += lineHeight;
  }
  return top;
}

double AnnotatedChart::addHeading(const QString& caption, const QColor& colour, TextStyle style,
                                  const std::vector<LegendKey>& keys) {
  double needed = 0;
  for (const LegendKey& key : keys) needed += keyGap + keyRoom + widthOf(key.label, noteStyle);
  const bool oneLine = widthOf(caption, style) + needed <= size_.width();
  add({{0, 0, size_.width(), lineHeight}, elided(caption, style, size_.width()), colour, style});

  const double top = oneLine || keys.empty() ? 0 : lineHeight;
  double left = oneLine ? size_.width() - needed + keyGap : 0;
  for (const LegendKey& key : keys) {
    const QString label = elided(key.label, noteStyle, size_.width() - left - keyRoom + 1);
    if (label.isEmpty()) break;
    keys_.emplace_back(QPointF(left + 5, top + lineHeight / 2.0), key);
    add({{left + keyRoom, top, size_.width() - left, lineHeight}, label, theme_->muted});
    left += keyRoom + widthOf(label, noteStyle) + keyGap;
  }
  return top + lineHeight;
}

Picture AnnotatedChart::finish(const Chart& chart, QString altText) const {
  const bool fits = chart.area.width() >= 20 && chart.area.height() >= 20;
  auto draw = [annotated = *this, drawChart = fits ? record(chart, *theme_) : nullptr](QPainter& painter) {
    if (drawChart) drawChart(painter);
    Canvas canvas(painter, *annotated.theme_);
    for (const auto& [centre, key] : annotated.keys_) drawKey(canvas, centre, key);
    for (const Label& label : annotated.labels_)
      canvas.text(label.rect, label.text, label.style, label.colour, label.align);
  };
  return {size_, std::move(draw), std::move(altText)};
}

QString signedVerdict(std::optional<Agreement> agreement, std::string_view verdict) {
  constexpr std::array signs{"✓ ", "≥ ", "✗ ", "⚠ "};
  return (agreement ? signs[static_cast<std::size_t>(*agreement)] : "") + printable(verdict);
}

QColor colourOf(std::optional<Agreement> agreement, const Theme& theme) {
  const std::array colours{theme.good, theme.text, theme.error, theme.warning};
  return agreement ? colours[static_cast<std::size_t>(*agreement)] : theme.muted;
}

int widthOfTicks(const Axis& axis) {
  double widest = 0;
  for (const Tick& tick : axis.ticks) widest = std::max(widest, widthOf(tick.label, {.pixels = tickPixels}));
  return static_cast<int>(std::ceil(widest)) + 11;
}

}  // namespace bankscope::plots
