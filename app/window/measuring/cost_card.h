#pragma once

#include <QFrame>
#include <optional>

#include "model/arch.h"

class QAction;
class QLabel;
class QPushButton;

namespace bankscope {

class Measuring;
class PlotView;

/// The chosen request's cycles, predicted and measured; and how the last run on the GPU went.
class CostCard : public QFrame {
 public:
  CostCard(Measuring& measuring, QAction& openSettings);

 private:
  void refresh();
  /// Returns the GPU that was measured, if the script is set to a different one and could be switched to it.
  std::optional<Arch> archToOffer() const;

  Measuring& measuring_;
  PlotView* view_;
  QPushButton* switch_;
  QPushButton* settings_;
  QWidget* fault_;
  QLabel* faultTitle_;
  QLabel* faultText_;
};

}  // namespace bankscope
