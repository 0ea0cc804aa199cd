#include "window/measuring/gpu_link.h"

#include <algorithm>

#include "window/preferences.h"
#include "window/worker.h"

namespace bankscope {

GpuSettings GpuSettings::load() {
  return {preferences::stored("gpu/command").toString(), std::max(0, preferences::stored("gpu/device").toInt())};
}

void GpuSettings::save() const {
  preferences::store("gpu/command", command);
  preferences::store("gpu/device", device);
}

GpuLink::~GpuLink() {
  // A process must end on the thread that started it.
  worker_.finishWith([this] { probe_.reset(); });
}

GpuRun GpuLink::runFor(const GpuSettings& settings, const std::stop_token& stop) {
  if (!probe_ || probe_->command() != settings.command) probe_ = std::make_unique<Probe>(settings.command);
  return {*probe_, settings.device, stop, progressInPercent(*this, stop)};
}

}  // namespace bankscope
