#include "window/measuring/measurement_files.h"

#include <QDir>
#include <sstream>

#include "figure/export/output_file.h"
#include "gpu/cuda_export.h"
#include "gpu/saved_measurements.h"
#include "io/files.h"
#include "io/json.h"
#include "window/chrome/widgets.h"
#include "window/document/native_path.h"
#include "window/exporting/export_command.h"
#include "window/measuring/measuring.h"
#include "window/platform/files.h"

namespace bankscope {
namespace {

constexpr auto measurementsFilter = "Measurements (*.json);;All files (*)";

/// Asks the user for a path, suggesting the script's own name with this ending, and writes the bytes there.
void saveBesideScript(Session& session, QWidget& window, const QString& title, const QString& ending,
                      const QString& filter, std::string_view bytes) {
  const QString stem = stemBeside(session.script()).value_or("pattern");
  const auto write = [&session, &window, bytes = std::string(bytes)](const QString& path) {
    if (std::error_code absent; std::filesystem::equivalent(nativePath(path), session.script().name, absent)) {
      showError(&window, "Nothing was written.", "That file is the script itself, which would be lost.");
    } else if (const auto written = writeOutput(nativePath(path), bytes)) {
      platform::handOverExport(path);
      emit session.notice("Wrote " + platform::pathForUser(path));
    } else {
      showError(&window, "Nothing was written.", qtText(written.error()));
    }
  };
  platform::chooseFileToWrite(&window, {title, stem + ending, filter}, write);
}

}  // namespace

void exportTimingProgram(Session& session, QWidget& window) {
  if (const auto program = cudaProgramFor(*session.analysis())) {
    saveBesideScript(session, window, "Export a CUDA timing program", "_timing.cu", "CUDA source (*.cu)", *program);
  } else {
    showError(&window, "There is nothing to export.", qtText(program.error()));
  }
}

void saveMeasurements(Measuring& measuring, QWidget& window) {
  const Measurement* measurement = measurementOf(measuring.plan(), measuring.measurements());
  if (measurement == nullptr) {
    showError(&window, "There is nothing to save.", "The script has changed since it was measured.");
    return;
  }
  std::ostringstream json;
  io::printMeasuredJson(json, *measuring.session().analysis(), measuring.plan(), *measurement);
  saveBesideScript(measuring.session(), window, "Save measurements", "_measured.json", measurementsFilter, json.view());
}

void chooseAndOpenMeasurements(Measuring& measuring, QWidget& window) {
  platform::chooseFileToOpen(&window, {"Open measurements", {}, measurementsFilter},
                             [&](const QString& path) { openMeasurements(measuring, window, path); });
}

void openMeasurements(Measuring& measuring, QWidget& window, const QString& path) {
  if (isStream(nativePath(path))) {
    showError(&window, "Cannot open " + QDir::toNativeSeparators(path), "this is not a regular file");
    return;
  }
  const auto saved = io::readText(nativePath(path))
                         .map_error([](const io::ReadFailure& failure) { return failure.message; })
                         .and_then([](const SourceFile& file) { return savedMeasurementsIn(file.text); });
  const QString name = QDir::toNativeSeparators(platform::pathForUser(path));
  if (!saved) {
    showError(&window, "Cannot open " + name, qtText(saved.error()));
  } else if (!measuring.adopt(*saved)) {
    showError(&window, name + " holds measurements of other requests.",
              "Open the script that was measured, with the same settings.");
  }
}

}  // namespace bankscope
