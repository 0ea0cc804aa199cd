#pragma once

#include <QString>
#include <vector>

#include "replay/replay.h"

namespace bankscope {

/// The measurements that ship with the built-in lesson of that name. None for any other name.
std::vector<Measurement> recordingOf(const QString& lesson);

}  // namespace bankscope
