#include "figure/plots/cost_plot.h"

#include <fmt/format.h>

#include "analysis/replay/wording.h"

namespace bankscope {
namespace {

using namespace plots;

constexpr TextStyle valueStyle{.pixels = 13, .bold = true};
constexpr double leastRow = 19;
constexpr double mostRow = 52;

struct Remark {
  QString text;
  QColor colour;
  TextStyle style = noteStyle;
};

const Timing* timingOf(const CostPlot& plot) { return plot.provenance && plot.reading ? &*plot.reading : nullptr; }

/// The most important first, since the last ones go where there is no room.
std::vector<Remark> remarksOf(const CostPlot& plot, const Theme& theme) {
  std::vector<Remark> remarks;
  const Timing* timing = timingOf(plot);
  if (timing != nullptr) {
    const Comparison comparison = compare(plot.request, plot.cost, *timing);
    const Agreement agreement = comparison.agreement();
    remarks.push_back({signedVerdict(agreement, verdictOf(comparison)), colourOf(agreement, theme), verdictStyle});
    QString provenance = printable(provenanceOf(*plot.provenance)) + '.';
    provenance.front() = provenance.front().toUpper();
    remarks.push_back({provenance, theme.muted});
    if (const auto mismatch = mismatchSentence(plot.arch, plot.provenance->device)) {
      remarks.push_back({printable(*mismatch), theme.warning});
    }
  } else if (plot.provenance) {
    remarks.push_back({printable(fmt::format("Not run on {}: {}.", plot.provenance->device.name, plot.reading.error())),
                       theme.warning});
  }
  if (phaseRulesFor(plot.request, plot.arch).cyclesPerWavefront == 2) {
    remarks.push_back({"A wavefront takes two cycles on this generation.", theme.muted});
  } else if (plot.cost.cycles > plot.cost.wavefronts) {
    remarks.push_back({"A phase takes its turn even when it is empty.", theme.muted});
  }
  if (plot.estimate)
    remarks.push_back({timing ? printable(estimateCaveat) : "The prediction is an estimate.", theme.muted});
  if (groupOf(plot.request.op) == OpGroup::Load && plot.arch.generation == Generation::Modern) {
    remarks.push_back(
        {printable(latencySentence(plot.cost.extraLatency(), timing ? timing->latency : std::nullopt)), theme.muted});
  }
  return remarks;
}

double heightOf(const Remark& remark, double width) {
  return lineHeight * wrapped(remark.text, remark.style, width).size();
}

/// Writes those that fit under the bars, and gives the height left for the bars.
double addRemarks(Sheet& sheet, std::span<const Remark> remarks, QSizeF size) {
  constexpr double gap = 5;
  double height = 0;
  std::size_t shown = 0;
  // A measured bar never stands without its verdict and its GPU.
  while (shown < remarks.size() &&
         (shown < 2 || height + heightOf(remarks[shown], size.width()) + gap + 3 * leastRow <= size.height())) {
    height += heightOf(remarks[shown++], size.width());
  }
  double top = size.height() - height;
  for (const Remark& remark : remarks.first(shown))
    top = sheet.addParagraph(top, remark.text, remark.colour, remark.style);
  // The bars stay where they are when a measurement arrives.
  return size.height() - gap - std::max(height, std::min(4.0 * lineHeight, size.height() - gap - 4 * leastRow));
}

}  // namespace

CostPlot costPlotOf(const Trace& trace, RequestId request, const ReplayPlan& plan,
                    std::span<const Measurement> measurements) {
  const Request& pattern = trace.patternOf(request);
  const Arch& arch = trace.launch.arch;
  CostPlot plot{
      .request = pattern, .cost = costOf(pattern, arch), .arch = arch, .estimate = trace.siteOf(request).estimate};
  if (const Measurement* measurement = measurementOf(plan, measurements)) {
    plot.provenance = measurement->provenance;
    const std::string& skipped = plan.sites[trace.requests[request].site].skipped;
    plot.reading = skipped.empty() ? measurement->readings[*plan.indexOf(pattern)] : Reading(tl::unexpect, skipped);
  }
  return plot;
}

QString titleOf(const CostPlot& /*plot*/) { return "Cycles for this request"; }

PlotLayout layOut(const CostPlot& plot, QSizeF size, const Theme& theme) {
  const Cost& cost = plot.cost;
  const Timing* timing = timingOf(plot);
  const QString measuredName = timing != nullptr && plot.provenance->recorded ? "recorded" : "measured";
  const QString measured = timing ? printable(measuredNumber(timing->cycles)) : QString();
  const QString spread = timing ? QString("± %1").arg(timing->spread / 2, 0, 'f', 2) : QString();

  Sheet sheet(size, theme);
  const std::vector<Remark> remarks = remarksOf(plot, theme);
  const double room = addRemarks(sheet, remarks, size);
  const double row = std::min(room / 3, mostRow);
  Chart chart{.keys = {-0.5, 2.5, {{0, "conflict-free"}, {1, "predicted"}, {2, measuredName}}},
              // A free request's bars are short, as they are beside a conflict's.
              .values = {0, std::max({4.0, 1.0 * cost.cycles, timing ? timing->cycles + timing->spread / 2 : 0})},
              .sideways = true,
              .barPixels = std::min(row * 0.68, 30.0),
              .bars = {{0, 1.0 * cost.freeCycles, theme.baseline},
                       {1, 1.0 * cost.cycles, cost.conflicts > 0 ? theme.conflict : theme.needed}}};
  const int left = widthOfTicks(chart.keys);
  const double valueRoom = 14 + widthOf("00.00", valueStyle) + widthOf("± 0.00", noteStyle);
  chart.area = QRectF(left, (room - 3 * row) / 2, size.width() - left - valueRoom, 3 * row).toRect();

  const auto label = [&](double key, double value, double indent, const QString& text, bool strong) {
    const QPointF end = chart.pixelOf(key, value) + QPointF(indent, -lineHeight / 2.0);
    if (row < leastRow / 2) return;
    sheet.add({{end, QSizeF(size.width() - end.x(), lineHeight)},
               text,
               strong ? theme.text : theme.muted,
               strong ? valueStyle : noteStyle});
  };
  label(0, cost.freeCycles, 8, QString::number(cost.freeCycles), true);
  label(1, cost.cycles, 8, QString::number(cost.cycles), true);
  QString altText = QString("Predicted cycles: %1; without conflicts: %2.").arg(cost.cycles).arg(cost.freeCycles);
  if (timing != nullptr) {
    chart.bars.push_back({2, timing->cycles, theme.measured});
    chart.dots.push_back({2, timing->cycles, theme.faint, Symbol::None, 6, timing->spread});
    label(2, timing->cycles + timing->spread / 2, 8, measured, true);
    label(2, timing->cycles + timing->spread / 2, 13 + widthOf(measured, valueStyle), spread, false);
    altText += QString(" On the GPU: %1 %2.").arg(measured, spread);
  } else {
    label(2, 0, 1, plot.provenance || plot.arch.generation != Generation::Modern ? "not run" : "not yet", false);
  }
  for (const Remark& remark : remarks) altText += ' ' + remark.text;
  return {sheet.finish(chart, altText)};
}

}  // namespace bankscope
