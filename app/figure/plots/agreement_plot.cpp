#include "figure/plots/agreement_plot.h"

#include <cmath>

#include <fmt/format.h>

#include "replay/wording.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

using namespace plots;

/// The cycles of different sites can differ a thousandfold, so both axes are logarithmic. Each tick doubles the last,
/// and ticks are skipped where there is no room.
Axis doublingAxis(const AgreementPlot& plot, double height, double mostTicks) {
  double least = plot.points.empty() ? 1 : std::numeric_limits<double>::max();
  double most = plot.points.empty() ? 32 : 1;
  for (const AgreementPoint& point : plot.points) {
    const auto [low, high] = std::minmax({1.0 * point.cycles.predicted, std::max(point.cycles.measured, 0.5)});
    least = std::min(least, low);
    most = std::max(most, high);
  }
  const auto first = static_cast<int>(std::max(0.0, std::round(std::log2(least)) - 1));
  const int last = std::max(static_cast<int>(std::round(std::log2(most))), first + 2);
  // Room for the ring around a chosen point.
  const double margin = std::exp2((last - first) * std::max(0.09, 11 / std::max(height - 22, 22.0)));
  Axis axis{std::min(std::exp2(first), least) / margin, std::max(std::exp2(last), most) * margin, {}, true, true};
  const auto every = static_cast<int>(std::ceil((last - first + 1) / std::max(mostTicks, 1.0)));
  for (int power = last; power >= first; power -= every) {
    axis.ticks.push_back({std::exp2(power), printable(grouped(std::int64_t{1} << power))});
  }
  return axis;
}

QString describe(const AgreementPoint& point) {
  return printable(fmt::format("{}{}: {} predicted, {} ± {} measured", point.name,
                               point.compiled ? ", as compiled" : "", grouped(point.cycles.predicted),
                               measuredNumber(point.cycles.measured), measuredNumber(point.cycles.spread / 2)));
}

Dot dotOf(const AgreementPoint& point, const Theme& theme) {
  const Agreement agreement = point.cycles.agreement();
  return {.key = 1.0 * point.cycles.predicted,
          .value = std::max(point.cycles.measured, 0.5),
          .colour = agreement < Agreement::Differs ? theme.measured : colourOf(agreement, theme),
          .symbol = point.compiled ? Symbol::Diamond : Symbol::Disc,
          .pixels = point.compiled ? 13.0 : 9.0,
          .spread = point.cycles.spread};
}

std::vector<LegendKey> keysOf(const AgreementPlot& plot, const Theme& theme) {
  if (plot.points.empty()) return {};
  std::vector<LegendKey> keys{{printable(provenanceOf(plot.replay->provenance)), theme.measured, Symbol::Disc}};
  if (std::ranges::any_of(plot.points, &AgreementPoint::compiled)) {
    keys.push_back({"as compiled", theme.measured, Symbol::Diamond});
  }
  return keys;
}

}  // namespace

const Trace& plottedTraceOf(const Analysis& analysis) {
  return (analysis.hasWritten() ? analysis.written : analysis.compiled).trace;
}

AgreementPlot agreementPlotOf(const Trace& trace, const ReplayPlan& plan, std::span<const Measurement> measurements,
                              std::optional<SiteId> chosen) {
  AgreementPlot plot{.chosen = chosen, .replay = replayOf(plan, measurements)};
  if (!plot.replay) return plot;
  const bool asWritten = trace.reader == Reader::Source;
  const ReadingTiming& timings = asWritten ? plot.replay->written : plot.replay->compiled;
  for (SiteId id = 0; id < timings.sites.size(); ++id) {
    const auto& timing = timings.sites[id];
    if (!timing) continue;
    const std::string name = siteName(trace, id);
    plot.points.push_back({id, name, timing->cycles});
    if (!asWritten) continue;
    const Comparison compiled = plot.replay->compiledAt(id);
    if (compiled.predicted > 0 && compiled.predicted != timing->cycles.predicted) {
      plot.points.push_back({id, name, compiled, true});
    }
  }
  return plot;
}

QString titleOf(const AgreementPlot& /*plot*/) { return "Measured against predicted"; }

PlotLayout layOut(const AgreementPlot& plot, QSizeF size, const Theme& theme) {
  const std::optional<Agreement> agreement = plot.replay ? plot.replay->agreement : std::nullopt;
  const QString verdict = plot.replay ? signedVerdict(agreement, verdictOf(*plot.replay))
                                      : "Not measured yet. Run on GPU gives each site a point.";
  const QString caveat = printable(replayCaveat);
  AnnotatedChart annotated(size, theme);
  const double top = annotated.addHeading(verdict, colourOf(agreement, theme), plot.replay ? verdictStyle : noteStyle,
                                          keysOf(plot, theme)) +
                     4;
  const QString footer =
      firstFitting({caveat, "Shared accesses alone: not the kernel's run time."}, noteStyle, size.width());
  annotated.addParagraph(size.height() - lineHeight, footer, theme.muted);

  const double height = size.height() - top - 2 * lineHeight - 4;
  Chart chart{.values = doublingAxis(plot, height, (height - 4) / 18), .diagonal = true};
  const int left = widthOfTicks(chart.values);
  const QString across = "predicted cycles";
  const double acrossRoom = widthOf(across, noteStyle) + 12;
  chart.area = QRectF(left, top, size.width() - left - acrossRoom, height).toRect();
  chart.keys = doublingAxis(plot, height, chart.area.width() / (left + 20.0));
  annotated.add({{0, top + height + 2, size.width(), lineHeight}, across, theme.muted, noteStyle, Qt::AlignRight});
  annotated.add({{left + 6.0, top, size.width(), lineHeight}, "measured cycles", theme.muted});
  annotated.add({{chart.area.right() + 12.0, top - 3, acrossRoom, lineHeight}, "equal", theme.faint});

  std::vector<PlotMark> marks;
  QStringList sentences{verdict};
  for (const AgreementPoint& point : plot.points) {
    const Dot dot = chart.dots.emplace_back(dotOf(point, theme));
    const bool chosen = point.site == plot.chosen;
    if (chosen && !point.compiled) chart.dots.push_back({dot.key, dot.value, theme.accent, Symbol::Ring, 17});
    marks.push_back(
        {{chart.pixelOf(dot.key, dot.value) - QPointF(9, 9), QSizeF(18, 18)}, point.site, describe(point), chosen});
    sentences << marks.back().tooltip + '.';
  }
  if (plot.replay) sentences << "All " + printable(provenanceOf(plot.replay->provenance)) + '.' << caveat;
  return {annotated.finish(chart, sentences.join(' ')), std::move(marks)};
}

}  // namespace bankscope
