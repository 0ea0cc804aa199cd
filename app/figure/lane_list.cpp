#include "figure/lane_list.h"

#include <QStringList>

#include "model/lanes.h"

namespace bankscope {

QString laneList(LaneMask lanes) {
  if (const int step = laneStride(lanes).value_or(1); step > 1 && laneCount(lanes) >= 4) {
    return QStringLiteral("%1,%2…%3").arg(lowestLane(lanes)).arg(lowestLane(lanes) + step).arg(highestLane(lanes));
  }
  QStringList runs;
  while (lanes != 0) {
    const int first = lowestLane(lanes);
    const int length = std::countr_one(lanes >> first);
    const int listed = length > 2 ? length : 1;
    runs << (listed == 1 ? QString::number(first) : QStringLiteral("%1–%2").arg(first).arg(first + listed - 1));
    lanes &= ~laneRun(first, listed);
  }
  return runs.join(u',');
}

QString namedLanes(LaneMask lanes) {
  return (laneCount(lanes) == 1 ? "lane " : "lanes ") + laneList(lanes).replace(",", ", ").replace("…", " … ");
}

}  // namespace bankscope
