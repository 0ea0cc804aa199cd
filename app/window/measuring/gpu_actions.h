#pragma once

#include <QAction>
#include <QTimer>
#include <optional>

namespace bankscope {

class Measuring;

/// The commands of a window that concern the GPU, for its buttons and menus.
class GpuActions : public QObject {
 public:
  /// Dialogs open over `window`.
  GpuActions(Measuring& measuring, QWidget& window);

  /// What the actions do once they have a path. Each says how it went.
  void exportCudaTo(const QString& path);
  void saveResultsTo(const QString& path);
  void openResultsFrom(const QString& path);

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
  /// Empty if the user gives up.
  QString askWhereToSave(const QString& title, const QString& ending, const QString& filter);
  void write(const QString& path, std::string_view bytes);
  void complain(const QString& text);

  Measuring& measuring_;
  QWidget& window_;
  /// Runs while a run is too young to need cancelling, so that a double click is two runs.
  QTimer patience_;
  bool wasRunning_ = false;
  std::optional<int> percent_;
};

}  // namespace bankscope
