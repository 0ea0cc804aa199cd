#pragma once

#include <span>

#include "figure/plots/plot.h"
#include "replay/replay.h"

namespace bankscope {

/// The cycles of one request: without conflicts, as predicted, and as measured.
struct CostPlot {
  Request request;
  Cost cost;
  Arch arch = defaultArch();
  bool estimate = false;
  /// This and `timing` are set only if the request's script was measured.
  std::optional<Provenance> provenance;
  TimingResult timing;
  /// An error if the script has a race, and a warning if it may have one. No timing of a request can show that.
  std::optional<Severity> race;

  bool operator==(const CostPlot&) const = default;
};

/// `plan` must have been made from `analysis`. Measurements of other plans are ignored.
CostPlot costPlotOf(const Analysis& analysis, ReadingKind reading, RequestId request, const ReplayPlan& plan,
                    std::span<const Measurement> measurements = {});

QString titleOf(const CostPlot& plot);
/// Returns the longest bar's cycles, whether predicted or measured.
double longestBarOf(const CostPlot& plot);
/// Lays the plot out for the window, keeping a row and some lines free for a measurement that may come later.
PlotLayout layOut(const CostPlot& plot, QSizeF size, const Theme& theme);
/// Draws the plot for an exported figure, with no room kept free. The axis extends to at least `reach` cycles.
Picture figureOf(const CostPlot& plot, double width, double reach, const Theme& theme);

}  // namespace bankscope
