#pragma once

#include <QAction>
#include <optional>

#include "window/worker.h"

namespace bankscope {

class Measuring;

/// The commands of a window that concern the GPU, for its buttons and menus.
class GpuActions : public QObject {
 public:
  /// Dialogs open over `window`.
  GpuActions(Measuring& measuring, QWidget& window);

  /// The "Run on GPU" action. During a long run it shows the progress, and triggering it cancels the run.
  QAction run;
  /// The two choices under that button. The first does what the button does.
  QAction timeRequests{"Time the Shared &Accesses"};
  QAction timeKernel{"Time the Whole &Kernel"};
  QAction settings{"GPU &Settings…"};
  QAction check{"&Check the Model on This GPU…"};
  QAction exportCuda{"CUDA &Timing Program…"};
  QAction saveResults{"Sa&ve Measurements…"};
  QAction openResults{"&Open Measurements…"};

 private:
  void refresh();
  bool offersCancel() const;

  Measuring& measuring_;
  /// A run cannot be cancelled during this delay, so that a double click does not cancel the run that it started.
  BusyDelayTimer busyDelay_{std::chrono::milliseconds(600)};
  std::optional<int> percent_;
};

}  // namespace bankscope
