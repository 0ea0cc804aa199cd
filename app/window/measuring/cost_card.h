#pragma once

#include <QFrame>
#include <optional>

#include "model/arch.h"

class QLabel;
class QPushButton;

namespace bankscope {

class KernelTimeView;
class Measuring;
class PlotView;

/// The chosen request's cycles, predicted and measured; or the whole kernel's time.
class CostCard : public QFrame {
 public:
  explicit CostCard(Measuring& measuring);

 private:
  void refresh();
  void showKernelTimes();
  /// Returns the GPU that was measured, if the script is set to a different one and could be switched to it.
  std::optional<Arch> archToOffer() const;

  Measuring& measuring_;
  QLabel* title_;
  PlotView* view_;
  KernelTimeView* kernelTime_;
  QPushButton* back_;
  QPushButton* switch_;
};

}  // namespace bankscope
