#pragma once

#include <QFrame>
#include <QTimer>

#include "figure/plots/sweep_plot.h"

class QLineEdit;
class QMenu;
class QPushButton;

namespace bankscope {

class Measuring;
class PlotView;

/// Cycles against a constant or argument, or each site's measured cycles against its predicted ones.
class PlotCard : public QFrame {
 public:
  explicit PlotCard(Measuring& measuring, QWidget* parent = nullptr);

 private:
  bool showsSweep() const;
  void fillPlotMenu();
  QMenu* makeScopeMenu();
  void applyRange();
  void pick(std::int64_t id);
  void refresh();
  void refreshControls();
  void refreshSweep();

  Measuring& measuring_;
  bool prefersSweep_ = true;
  PlotView* view_;
  QMenu* plotMenu_;
  QPushButton* plotButton_;
  QPushButton* scopeButton_;
  QLineEdit* range_;
  QPushButton* progress_;
  /// Runs while a sweep has not yet taken long enough to show its progress.
  QTimer patience_;
  bool wasBusy_ = false;
  std::optional<SweepPlot> lastPrediction_;
};

}  // namespace bankscope
