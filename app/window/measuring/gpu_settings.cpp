#include "window/measuring/gpu_settings.h"

#include <QSettings>
#include <algorithm>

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

}  // namespace bankscope
