#include "window/measuring/gpu_actions.h"

#include "window/chrome/widgets.h"
#include "window/measuring/check_dialog.h"
#include "window/measuring/gpu_settings_dialog.h"
#include "window/measuring/measurement_files.h"
#include "window/measuring/measuring.h"
#include "window/platform/host.h"

namespace bankscope {

GpuActions::GpuActions(Measuring& measuring, QWidget& window) : measuring_(measuring) {
  run.setShortcut(Qt::CTRL | Qt::Key_R);
  connect(&busyDelay_, &QTimer::timeout, this, &GpuActions::refresh);
  connect(&measuring, &Measuring::changed, this, &GpuActions::refresh);
  connect(&measuring, &Measuring::progressed, this, [this](int percent) {
    percent_ = percent;
    refresh();
  });

  connect(&run, &QAction::triggered, this, [this] {
    if (offersCancel()) {
      measuring_.cancel();
    } else if (!measuring_.isRunning()) {
      measuring_.run();
    }
  });
  timeKernel.setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_R);
  timeKernel.setToolTip("Compile the kernel and its fixes, and run each over the whole grid");
  connect(&timeRequests, &QAction::triggered, &run, &QAction::trigger);
  connect(&timeKernel, &QAction::triggered, &measuring, &Measuring::timeKernel);
  connect(&settings, &QAction::triggered, this, [&] { openDialog(new GpuSettingsDialog(measuring, &window)); });
  connect(&check, &QAction::triggered, this, [&] { openDialog(new CheckDialog(measuring.settings(), &window)); });
  connect(&exportCuda, &QAction::triggered, this, [&] { exportTimingProgram(measuring.session(), window); });
  connect(&saveResults, &QAction::triggered, this, [&] { saveMeasurements(measuring, window); });
  connect(&openResults, &QAction::triggered, this, [&] { chooseAndOpenMeasurements(measuring, window); });
  for (QAction* action : {&settings, &check}) action->setVisible(platform::host().runsPrograms);
  refresh();
}

bool GpuActions::offersCancel() const { return measuring_.isRunning() && !busyDelay_.isActive(); }

void GpuActions::refresh() {
  busyDelay_.setWorking(measuring_.isRunning());
  if (!measuring_.isRunning()) percent_.reset();

  const std::optional<GpuFault>& fault = measuring_.fault();
  const QString progress = percent_ ? QString(" (%1%)").arg(*percent_) : "";
  run.setText(offersCancel() ? "Cancel the &Run" + progress : "&Run on GPU");
  run.setIconText(offersCancel() ? "■  Cancel" + progress : "▶  Run on GPU");
  run.setToolTip(fault ? paragraphOf(*fault) : "Time this script's shared accesses on a real GPU");
  const bool current = measuring_.session().isCurrent();
  const std::shared_ptr<const Analysis>& shown = measuring_.session().analysis();
  timeRequests.setEnabled(!measuring_.isRunning());
  timeKernel.setEnabled(!measuring_.isRunning() && shown && shown->outline.form == Form::SourceFile);
  exportCuda.setEnabled(current);
  openResults.setEnabled(current);
  saveResults.setEnabled(current && measuring_.replay());
}

}  // namespace bankscope
