#include "window/measuring/gpu_link.h"

#include <QSemaphore>
#include <QSettings>

#include "window/chrome/widgets.h"

namespace bankscope {

GpuSettings GpuSettings::load() {
  const QSettings settings;
  return {settings.value("gpu/command").toString(), std::max(0, settings.value("gpu/device").toInt())};
}

void GpuSettings::save() const {
  QSettings settings;
  settings.setValue("gpu/command", command);
  settings.setValue("gpu/device", device);
}

QString paragraphOf(const GpuFault& fault) {
  const QString cause = qtText(fault.cause);
  return cause.left(1).toUpper() + cause.mid(1) + ". " + qtText(fault.advice);
}

GpuLink::~GpuLink() {
  // A process must end on the thread that started it.
  QSemaphore ended;
  worker_.run(
      [&](const std::stop_token& /*stop*/) {
        probe_.reset();
        ended.release();
        return true;
      },
      [](bool /*ended*/) {});
  ended.acquire();
}

GpuRun GpuLink::runFor(const GpuSettings& settings, const std::stop_token& stop) {
  if (!probe_ || probe_->command() != settings.command) probe_ = std::make_unique<Probe>(settings.command);
  const auto report = [this, stop](std::int64_t done, std::int64_t total) {
    QMetaObject::invokeMethod(this, [this, stop, done, total] {
      if (!stop.stop_requested() && done < total) emit progressed(static_cast<int>(100 * done / total));
    });
  };
  return {*probe_, settings.device, stop, report};
}

}  // namespace bankscope
