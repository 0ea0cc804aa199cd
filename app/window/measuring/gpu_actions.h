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

  /// Run on GPU. While a run is long, it shows the progress and cancels.
  QAction run;
  QAction settings{"GPU &Settings…"};
  QAction check{"&Check the Model on This GPU…"};
  QAction exportCuda{"CUDA &Timing Program…"};
  QAction saveResults{"Sa&ve Measurements…"};
  QAction openResults{"&Open Measurements…"};

 private:
  void refresh();
  bool offersCancel() const;

  Measuring& measuring_;
  /// A run cannot be cancelled within it, so that a double click does not end what it started.
  BusyDelayTimer busyDelay_{std::chrono::milliseconds(600)};
  std::optional<int> percent_;
};

}  // namespace bankscope
