#include "figure/export/plot_panels.h"

#include <cmath>

#include <fmt/format.h>

#include "figure/plots/agreement_plot.h"
#include "figure/plots/cost_plot.h"
#include "figure/plots/sweep_plot.h"

namespace bankscope {
namespace {

using Result = tl::expected<PlotPanel, std::string>;

/// `aspect` is the wanted ratio of height to width. The height is clamped for very narrow and very wide plots.
QSizeF sizeAt(double width, double aspect) {
  return {width, std::floor(std::clamp(width * aspect, 200.0, usualPlotWidth * aspect + 40))};
}

PlotPanel panelOfSweep(const SweepPlot& plot) {
  const auto picture = [plot](double width, double reach, const Theme& theme) {
    return layOut(plot, sizeAt(width, 0.42), theme, reach).picture;
  };
  const auto marking = [plot](std::int64_t value) {
    SweepPlot marked = plot;
    marked.present = value;
    return panelOfSweep(marked);
  };
  return {titleOf(plot), plot.provenance.has_value(), longestBarOf(plot), picture, marking};
}

Result sweepPanel(const FigureSource& source, const FigureSubject& subject, std::optional<RequestId> request,
                  const std::stop_token& stop) {
  if (!subject.variation) return tl::unexpected<std::string>("a sweep needs a constant to vary");
  const Analysis& analysis = *source.analysis;
  const Sweep sweep = sweepOf(analysis.script, source.analyzer, *subject.variation, stop);
  const bool finished = std::cmp_equal(sweep.points.size(), subject.variation->points());
  if (!finished || std::ranges::none_of(sweep.points, &SweepPoint::counted)) {
    if (sweep.points.empty() || !sweep.points.back().error) {
      return tl::unexpected(fmt::format("no value of {} gives a shared access to count", subject.variation->name));
    }
    const SweepPoint& last = sweep.points.back();
    return tl::unexpected(fmt::format("at {} = {}: {}", subject.variation->name, last.value, last.error->message));
  }

  SweepScope scope{.reading = subject.compiledSweep ? ReadingKind::Compiled : ReadingKind::Written,
                   .exact = analysis.isExact()};
  if (request && !subject.compiledSweep && (subject.request.site || subject.request.line)) {
    scope.site = keyOf(analysis.written.trace, analysis.written.trace.requests[*request].site);
  }
  // A still figure marks no present value. In the window that is a selection, and it would fade all the other bars.
  return panelOfSweep(sweepPlotOf(sweep, scope, std::nullopt, source.measurements));
}

}  // namespace

Result plotPanelOf(Panel panel, const FigureSource& source, const FigureSubject& subject,
                   std::optional<RequestId> request, const std::stop_token& stop) {
  if (panel == Panel::Sweep) return sweepPanel(source, subject, request, stop);
  const Analysis& analysis = *source.analysis;
  const ReplayPlan plan = planReplay(analysis);
  const bool measured = measurementOf(plan, source.measurements) != nullptr;
  if (panel == Panel::Cost) {
    const CostPlot plot = costPlotOf(analysis, subject.request.reading, *request, plan, source.measurements);
    return PlotPanel{titleOf(plot), measured, longestBarOf(plot), std::bind_front(figureOf, plot)};
  }
  if (!measured) {
    return tl::unexpected<std::string>("measured against predicted needs a measurement of this very script");
  }
  const AgreementPlot plot = agreementPlotOf(plottedTraceOf(analysis), plan, source.measurements);
  const auto picture = [plot](double width, double /*reach*/, const Theme& theme) {
    return layOut(plot, sizeAt(width, 0.55), theme).picture;
  };
  return PlotPanel{.title = titleOf(plot), .measured = true, .picture = picture};
}

}  // namespace bankscope
