#include "figure/served.h"

#include <algorithm>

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

}  // namespace bankscope
