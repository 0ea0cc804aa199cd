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
  /// Set, with `timing`, if its script was measured.
  std::optional<Provenance> provenance;
  TimingResult timing;

  bool operator==(const CostPlot&) const = default;
};

/// The plan is the analysis's. The measurements may be of anything: only one of this plan is shown.
CostPlot costPlotOf(const Analysis& analysis, ReadingKind reading, RequestId request, const ReplayPlan& plan,
                    std::span<const Measurement> measurements = {});

QString titleOf(const CostPlot& plot);
/// In cycles, predicted or measured.
double longestBarOf(const CostPlot& plot);
/// For the window, which keeps a row and some lines free for a measurement to come.
PlotLayout layOut(const CostPlot& plot, QSizeF size, const Theme& theme);
/// For a figure: only what is known, as tall as that is. It has room for a bar of `reach` cycles too.
Picture figureOf(const CostPlot& plot, double width, double reach, const Theme& theme);

}  // namespace bankscope
