#pragma once

#include <QObject>
#include <QString>
#include <memory>

#include "gpu/measure.h"
#include "window/worker.h"

namespace bankscope {

/// Which GPU the window uses. It comes from the user's flag or preferences alone, never from a document.
struct GpuSettings {
  /// The command that starts the probe. It is empty for this machine's own probe.
  QString command;
  int device = 0;

  static GpuSettings load();
  void save() const;

  bool operator==(const GpuSettings&) const = default;
};

/// Runs one GPU job at a time on a background thread, and keeps the probe running between jobs. A new job cancels the
/// last.
class GpuLink : public QObject {
  Q_OBJECT

 public:
  ~GpuLink() override;

  /// `job(const GpuRun&)` runs in the background, and `done(result)` afterwards on the window's thread.
  template <typename Job, typename Done>
  void run(const GpuSettings& settings, const Job& job, const Done& done) {
    worker_.run([this, settings, job](const std::stop_token& stop) { return job(runFor(settings, stop)); }, done);
  }

  void cancel() { worker_.cancel(); }
  bool isBusy() const { return worker_.isBusy(); }

 signals:
  void progressed(int percent);

 private:
  GpuRun runFor(const GpuSettings& settings, const std::stop_token& stop);

  /// Only the worker's thread touches it.
  std::unique_ptr<Probe> probe_;
  Worker worker_;
};

}  // namespace bankscope
