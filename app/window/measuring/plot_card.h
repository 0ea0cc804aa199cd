#pragma once

#include <QFrame>
#include <optional>

#include "figure/plots/sweep_plot.h"
#include "window/worker.h"

class QLineEdit;
class QMenu;
class QPushButton;

namespace bankscope {

class Measuring;
class PlotView;

/// Cycles against a constant, template parameter or argument, or each site's measured cycles against its predicted
/// ones.
class PlotCard : public QFrame {
 public:
  explicit PlotCard(Measuring& measuring);

 private:
  bool showsSweep() const;
  /// A flat chart says nothing that a sentence cannot, so it is drawn only if the user asks.
  bool withholds(const SweepPlot& plot) const;
  void fillPlotMenu();
  QMenu* makeScopeMenu();
  void applyRange();
  void pick(std::int64_t id);
  void refresh();
  void refreshControls();
  void refreshSweep(std::optional<SweepPlot> plot);

  Measuring& measuring_;
  bool prefersSweep_ = true;
  bool isWithheld_ = false;
  PlotView* view_;
  QMenu* plotMenu_;
  QPushButton* plotButton_;
  QPushButton* scopeButton_;
  QLineEdit* range_;
  QPushButton* cancelOrRestart_;
  /// A sweep that ends during this delay shows no progress.
  BusyDelayTimer busyDelay_{std::chrono::milliseconds(300)};
  std::optional<SweepPlot> lastPrediction_;
};

}  // namespace bankscope
