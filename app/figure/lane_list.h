#pragma once

#include <QString>

#include "model/lanes.h"

namespace bankscope {

/// As short as a cell needs it: "3", "0–7", "0,16", "0,4…28".
QString laneList(LaneMask lanes);

/// "lane 3", "lanes 0–7"
QString namedLanes(LaneMask lanes);

}  // namespace bankscope
