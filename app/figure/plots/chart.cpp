#include "figure/plots/chart.h"

#include <QPicture>
#include <cmath>
#include <span>

#include <qcustomplot.h>

namespace bankscope::plots {
namespace {

/// Bars with rounded corners, each in its own colour.
class RoundBars : public QCPBars {
 public:
  RoundBars(QCPAxis* keys, QCPAxis* values, const Chart& chart) : QCPBars(keys, values), bars_(chart.bars) {
    setWidthType(wtAbsolute);
    setWidth(chart.barPixels);
  }

 protected:
  void draw(QCPPainter* painter) override {
    const double radius = std::min(3.0, width() / 5);
    painter->setAntialiasing(true);
    painter->setPen(Qt::NoPen);
    for (const Bar& bar : bars_) {
      painter->setBrush(bar.colour);
      if (bar.value > 0) painter->drawRoundedRect(getBarRect(bar.key, bar.value), radius, radius);
    }
  }

 private:
  std::span<const Bar> bars_;
};

void setUp(QCPAxis& axis, const Axis& wanted, const Theme& theme) {
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  for (const Tick& tick : wanted.ticks) ticker->addTick(tick.at, tick.label);
  axis.setTicker(ticker);
  axis.setScaleType(wanted.logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
  axis.setRange(wanted.from, wanted.to);
  axis.setBasePen(Qt::NoPen);
  axis.setTickPen(Qt::NoPen);
  axis.setSubTicks(false);
  axis.setTickLabelFont(textFont(tickPixels));
  axis.setTickLabelColor(theme.muted);
  axis.setTickLabelPadding(axis.orientation() == Qt::Vertical ? 8 : 4);
  axis.grid()->setVisible(wanted.grid);
  axis.grid()->setPen(QPen(blend(theme.card, theme.border, 0.7), 1));
  axis.grid()->setZeroLinePen(QPen(theme.border, 1));
}

QCPScatterStyle styleOf(const Dot& dot, const Theme& theme) {
  switch (dot.symbol) {
    case Symbol::Disc:
      return {QCPScatterStyle::ssCircle, QPen(theme.card, dot.pixels > 6 ? 1 : 0.5), dot.colour, dot.pixels};
    case Symbol::Ring:
      return {QCPScatterStyle::ssCircle, QPen(dot.colour, 1.5), Qt::NoBrush, dot.pixels};
    case Symbol::Diamond:
      return {QCPScatterStyle::ssDiamond, QPen(dot.colour, 1.5), Qt::NoBrush, dot.pixels};
    case Symbol::Cross:
      return {QCPScatterStyle::ssCross, QPen(dot.colour, 1.5), Qt::NoBrush, dot.pixels};
    case Symbol::None:
      break;
  }
  return {};
}

void addWhisker(QCPGraph& graph, const Dot& dot, const Axis& values) {
  auto* whisker = new QCPErrorBars(graph.keyAxis(), graph.valueAxis());
  whisker->setDataPlottable(&graph);
  whisker->setData(QVector{std::min(dot.spread / 2, dot.value - values.from)},
                   QVector{std::min(dot.spread / 2, values.to - dot.value)});
  whisker->setPen(QPen(dot.colour, 1.2));
  whisker->setSymbolGap(0);
  whisker->setWhiskerWidth(7);
}

void addDots(QCustomPlot& plot, QCPAxis* keys, QCPAxis* values, const Chart& chart, const Theme& theme) {
  for (const Dot& dot : chart.dots) {
    QCPGraph* graph = plot.addGraph(keys, values);
    graph->addData(dot.key, dot.value);
    graph->setLineStyle(QCPGraph::lsNone);
    graph->setScatterStyle(styleOf(dot, theme));
    const QPointF reach = chart.pixelOf(dot.key, dot.value + dot.spread) - chart.pixelOf(dot.key, dot.value);
    if (reach.manhattanLength() > dot.pixels) addWhisker(*graph, dot, chart.values);
  }
}

double fractionAlong(const Axis& axis, double at) {
  if (axis.logarithmic) return std::log(at / axis.from) / std::log(axis.to / axis.from);
  return (at - axis.from) / (axis.to - axis.from);
}

}  // namespace

QPointF Chart::pixelOf(double key, double value) const {
  const double across = sideways ? fractionAlong(values, value) : fractionAlong(keys, key);
  const double up = sideways ? 1 - fractionAlong(keys, key) : fractionAlong(values, value);
  return {area.left() + across * area.width(), area.bottom() - up * area.height()};
}

std::function<void(QPainter&)> record(const Chart& chart, const Theme& theme) {
  constexpr int room = 40;
  QCustomPlot plot;
  plot.setAutoAddPlottableToLegend(false);
  plot.setBackground(QBrush(Qt::NoBrush));
  plot.axisRect()->setAutoMargins(QCP::msNone);
  plot.axisRect()->setMargins({chart.area.left(), chart.area.top(), room, room});
  QCPAxis* keys = chart.sideways ? plot.yAxis : plot.xAxis;
  QCPAxis* values = chart.sideways ? plot.xAxis : plot.yAxis;
  setUp(*keys, chart.keys, theme);
  setUp(*values, chart.values, theme);
  keys->setRangeReversed(chart.sideways);

  // The plot owns whatever is made on its axes.
  if (chart.diagonal) {
    QCPGraph* diagonal = plot.addGraph(keys, values);
    diagonal->setData({chart.keys.from, chart.keys.to}, {chart.keys.from, chart.keys.to});
    diagonal->setPen(QPen(theme.faint, 1.2, Qt::DashLine));
  }
  new RoundBars(keys, values, chart);
  addDots(plot, keys, values, chart, theme);

  QPicture picture;
  QCPPainter painter(&picture);
  painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNonCosmetic);
  plot.toPainter(&painter, chart.area.x() + chart.area.width() + room, chart.area.y() + chart.area.height() + room);
  painter.end();
  return [picture](QPainter& target) {
    // A QPicture is played back at its size in inches, but figures are measured in pixels, so undo that scaling.
    const QPaintDevice& device = *target.device();
    target.save();
    target.scale(1.0 * picture.logicalDpiX() / device.logicalDpiX(),
                 1.0 * picture.logicalDpiY() / device.logicalDpiY());
    target.drawPicture(0, 0, picture);
    target.restore();
  };
}

}  // namespace bankscope::plots
