#include "window/measuring/gpu_link.h"

#include <QSemaphore>

#include "window/measuring/progress.h"

namespace bankscope {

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
  return {*probe_, settings.device, stop, progressInPercent(*this, stop)};
}

}  // namespace bankscope
