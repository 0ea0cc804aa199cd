#pragma once

#include <span>

#include "figure/plots/plot.h"
#include "replay/replay.h"

namespace bankscope {

struct AgreementPoint {
  SiteId site = 0;
  /// "line 10: load tile[tx][y]"
  std::string name;
  Comparison cycles;
  bool compiled = false;

  bool operator==(const AgreementPoint&) const = default;
};

/// Each site's measured cycles against its predicted ones.
struct AgreementPlot {
  /// A site has a second point where it costs something else as compiled.
  std::vector<AgreementPoint> points;
  std::optional<SiteId> chosen;
  /// This is not set until the script has been measured.
  std::optional<Replay> replay;

  bool operator==(const AgreementPlot&) const = default;
};

/// Returns the trace whose sites the plot shows. That is the one as written, unless only the machine code has a count.
const Trace& plottedTraceOf(const Analysis& analysis);

/// `trace` is the plotted trace of the analysis that the plan was made from. Measurements of other plans are ignored.
AgreementPlot agreementPlotOf(const Trace& trace, const ReplayPlan& plan, std::span<const Measurement> measurements,
                              std::optional<SiteId> chosen = {});

QString titleOf(const AgreementPlot& plot);
/// Each mark's id is its site.
PlotLayout layOut(const AgreementPlot& plot, QSizeF size, const Theme& theme);

}  // namespace bankscope
