#include "window/measuring/gpu_actions.h"

#include <QFileDialog>
#include <QMessageBox>
#include <sstream>

#include "cli/gpu/measured_report.h"
#include "cli/reading.h"
#include "figure/export/atomic_file.h"
#include "gpu/cuda_export.h"
#include "gpu/saved.h"
#include "window/chrome/widgets.h"
#include "window/measuring/check_dialog.h"
#include "window/measuring/gpu_settings_dialog.h"
#include "window/measuring/measuring.h"

namespace bankscope {
namespace {

constexpr auto resultsFilter = "Measurements (*.json);;All files (*)";

void openOnce(QDialog* dialog) {
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->open();
}

}  // namespace

GpuActions::GpuActions(Measuring& measuring, QWidget& window) : measuring_(measuring), window_(window) {
  run.setShortcut(Qt::CTRL | Qt::Key_R);
  patience_.setSingleShot(true);
  patience_.setInterval(600);
  connect(&patience_, &QTimer::timeout, this, &GpuActions::refresh);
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
  connect(&settings, &QAction::triggered, this, [this] { openOnce(new GpuSettingsDialog(measuring_, &window_)); });
  connect(&check, &QAction::triggered, this, [this] { openOnce(new CheckDialog(measuring_.settings(), &window_)); });
  connect(&exportCuda, &QAction::triggered, this, [this] {
    const QString path = askWhereToSave("Export a CUDA timing program", "_timing.cu", "CUDA source (*.cu)");
    if (!path.isEmpty()) exportCudaTo(path);
  });
  connect(&saveResults, &QAction::triggered, this, [this] {
    const QString path = askWhereToSave("Save measurements", "_measured.json", resultsFilter);
    if (!path.isEmpty()) saveResultsTo(path);
  });
  connect(&openResults, &QAction::triggered, this, [this] {
    const QString path = QFileDialog::getOpenFileName(&window_, "Open measurements", {}, resultsFilter);
    if (!path.isEmpty()) openResultsFrom(path);
  });
  refresh();
}

bool GpuActions::offersCancel() const { return measuring_.isRunning() && !patience_.isActive(); }

void GpuActions::refresh() {
  if (measuring_.isRunning() && !wasRunning_) {
    percent_.reset();
    patience_.start();
  }
  wasRunning_ = measuring_.isRunning();

  const std::optional<GpuFault>& fault = measuring_.fault();
  const QString progress = percent_ ? QString(" (%1%)").arg(*percent_) : "";
  run.setText(offersCancel() ? "Cancel the &Run" + progress : "&Run on GPU");
  run.setIconText(offersCancel() ? "■  Cancel" + progress : "▶  Run on GPU");
  run.setToolTip(fault ? paragraphOf(*fault) : "Time this script's shared accesses on a real GPU");
  const bool current = measuring_.session().isCurrent();
  exportCuda.setEnabled(current);
  openResults.setEnabled(current);
  saveResults.setEnabled(current && measuring_.replay());
}

QString GpuActions::askWhereToSave(const QString& title, const QString& ending, const QString& filter) {
  const QFileInfo script(qtText(measuring_.session().script().name));
  const QString suggestion = script.exists() ? script.dir().filePath(script.completeBaseName()) : "pattern";
  return QFileDialog::getSaveFileName(&window_, title, suggestion + ending, filter);
}

void GpuActions::exportCudaTo(const QString& path) {
  const Session& session = measuring_.session();
  if (QFileInfo::exists(path) && QFileInfo(path) == QFileInfo(qtText(session.script().name))) {
    complain("That file is the script itself, which would be lost. Choose another name.");
  } else if (const auto program = cudaProgramFor(*session.analysis())) {
    write(path, *program);
  } else {
    complain("Nothing was exported: " + qtText(program.error()) + '.');
  }
}

void GpuActions::saveResultsTo(const QString& path) {
  const Measurement* measurement = measurementOf(measuring_.plan(), measuring_.measurements());
  if (measurement == nullptr) {
    complain("Nothing was saved: the script has changed since it was measured.");
    return;
  }
  std::ostringstream json;
  cli::printMeasuredJson(json, *measuring_.session().analysis(), measuring_.plan(), *measurement);
  write(path, json.view());
}

void GpuActions::openResultsFrom(const QString& path) {
  const auto saved = cli::readText(path.toStdString())
                         .map_error([](const cli::ReadFailure& failure) { return failure.message; })
                         .and_then([](const SourceFile& file) { return savedMeasurementsIn(file.text); });
  if (!saved) {
    complain(QString("%1: %2.").arg(path, qtText(saved.error())));
  } else if (!measuring_.adopt(*saved)) {
    complain(path +
             " holds measurements of other requests. Open the script that was measured, with the same settings.");
  }
}

void GpuActions::write(const QString& path, std::string_view bytes) {
  if (const auto written = writeAtomically(path, bytes)) {
    emit measuring_.session().notice("Wrote " + path);
  } else {
    complain(qtText(written.error()));
  }
}

void GpuActions::complain(const QString& text) {
  auto* box = new QMessageBox(QMessageBox::Warning, "Bankscope", text, QMessageBox::Ok, &window_);
  box->setTextFormat(Qt::PlainText);
  openOnce(box);
}

}  // namespace bankscope
