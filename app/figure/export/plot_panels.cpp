#include "figure/export/plot_panels.h"

#include <fmt/format.h>

#include "figure/plots/agreement_plot.h"
#include "figure/plots/cost_plot.h"
#include "figure/plots/sweep_plot.h"

namespace bankscope {
namespace {

using Result = tl::expected<PlotPanel, std::string>;

template <class Plot>
PlotPanel panelFor(const Plot& plot, double aspect, bool measured) {
  return {titleOf(plot), aspect, measured,
          [plot](QSizeF size, const Theme& theme) { return pictureOf(plot, size, theme); }};
}

Result sweepPanel(const FigureSource& source, const FigureSubject& subject, std::optional<RequestId> request,
                  const std::stop_token& stop) {
  if (!subject.variation) return tl::unexpected<std::string>("a sweep needs a constant to vary");
  const Analysis& analysis = *source.analysis;
  const Sweep sweep = sweepOf(analysis.trace.files.front(), source.options, *subject.variation, stop);
  const bool finished = std::cmp_equal(sweep.points.size(), subject.variation->points());
  if (!finished || std::ranges::none_of(sweep.points, &SweepPoint::counted)) {
    if (sweep.points.empty() || !sweep.points.back().error) {
      return tl::unexpected(fmt::format("no value of {} gives a shared access to count", subject.variation->name));
    }
    const SweepPoint& last = sweep.points.back();
    return tl::unexpected(fmt::format("at {} = {}: {}", subject.variation->name, last.value, last.error->message));
  }

  SweepScope scope;
  if (request && (subject.request.site || subject.request.line)) {
    scope.site = keyOf(analysis.trace, analysis.trace.requests[*request].site);
  }
  std::optional<std::int64_t> present;
  for (const Variable& variable : variablesOf(analysis.outline)) {
    if (variable.variation.name == subject.variation->name) present = variable.value;
  }
  const SweepPlot plot = sweepPlotOf(sweep, scope, present, source.measurements);
  return panelFor(plot, 0.42, plot.provenance.has_value());
}

}  // namespace

Result plotPanelOf(Panel panel, const FigureSource& source, const FigureSubject& subject,
                   std::optional<RequestId> request, const std::stop_token& stop) {
  if (panel == Panel::Sweep) return sweepPanel(source, subject, request, stop);
  const Trace& trace = source.analysis->trace;
  const ReplayPlan plan = planReplay(trace, source.analysis->report);
  const bool measured = measurementOf(plan, source.measurements) != nullptr;
  if (panel == Panel::Cost) return panelFor(costPlotOf(trace, *request, plan, source.measurements), 0.28, measured);
  if (!measured) {
    return tl::unexpected<std::string>("measured against predicted needs a measurement of this very script");
  }
  return panelFor(agreementPlotOf(trace, plan, source.measurements), 0.55, measured);
}

}  // namespace bankscope
