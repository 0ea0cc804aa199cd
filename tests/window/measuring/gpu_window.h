#pragma once

#include "gpu/support/probes.h"
#include "window/measuring/plot_view.h"
#include "window/support/window_driver.h"

namespace bankscope::test {

/// The real window, with what its row of plots offers.
class GpuWindow : public WindowDriver {
 public:
  explicit GpuWindow(std::string script, const QString& probe = standInProbe());

  Measuring& measuring() { return window().measuring(); }
  /// Clicks the button, and waits for the run to end.
  void runOnGpu();
  /// For the sweep and any run.
  void finish();
  /// What the chart of the request says.
  std::string cost() const;
  PlotView& plot() const { return find<PlotView>("Plot"); }
  /// Clicks the first of the plot's marks with that id.
  void clickMark(std::int64_t id);
  /// Triggers the entry of the menu bar whose text, without its "&", starts so.
  void trigger(const QString& text);
};

inline constexpr auto runButton = "▶  Run on GPU";

}  // namespace bankscope::test
