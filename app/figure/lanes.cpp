#include "figure/lanes.h"

#include <QStringList>
#include <algorithm>

#include "model/lanes.h"

namespace bankscope {

BankRun banksAt(const Scene& scene, Address element) {
  return {scene.arch.bankOf(element), std::max(1, scene.request.bytes / scene.arch.bankBytes)};
}

LaneMask lanesAt(const Scene& scene, Address byte) {
  LaneMask lanes = 0;
  for (const int lane : LanesOf(servedLanes(scene.request))) {
    if (byte - scene.request.address[lane] < static_cast<Address>(scene.request.bytes)) lanes |= laneBit(lane);
  }
  return lanes;
}

LaneMask lanesInBank(const Scene& scene, int bank) {
  LaneMask lanes = 0;
  for (const int lane : LanesOf(servedLanes(scene.request))) {
    if (banksAt(scene, scene.request.address[lane]).holds(bank)) lanes |= laneBit(lane);
  }
  return lanes;
}

LaneMask conflictingLanes(const Schedule& schedule) {
  LaneMask lanes = 0;
  for (const Wavefront* wavefront : wavefrontsOf(schedule)) {
    if (wavefront->conflict) lanes |= wavefront->lanes();
  }
  return lanes;
}

std::vector<const Wavefront*> wavefrontsOf(const Schedule& schedule) {
  std::vector<const Wavefront*> wavefronts;
  for (const Phase& phase : schedule.phases) {
    for (const Wavefront& wavefront : phase.wavefronts) wavefronts.push_back(&wavefront);
  }
  return wavefronts;
}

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
