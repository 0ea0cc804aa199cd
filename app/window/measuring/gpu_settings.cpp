#include "window/measuring/gpu_settings.h"

#include <algorithm>

#include "window/preferences.h"

namespace bankscope {

GpuSettings GpuSettings::load() {
  return {preferences::stored("gpu/command").toString(), std::max(0, preferences::stored("gpu/device").toInt())};
}

void GpuSettings::save() const {
  preferences::store("gpu/command", command);
  preferences::store("gpu/device", device);
}

}  // namespace bankscope
