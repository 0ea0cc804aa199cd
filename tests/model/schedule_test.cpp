#include "model/schedule.h"

#include <algorithm>
#include <map>
#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "model/cost.h"

namespace bankscope {
namespace {

int below(int bound) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, bound)); }

Arch anyArch() {
  const std::array names{"sm_13", "sm_20", "sm_35", "sm_90", "sm_90", "sm_90"};
  return withBankBytes(archNamed(names.at(below(names.size()))).value(), 4 << below(2));
}

/// Small spans and repeated neighbours make conflicts, broadcasts and pairs common.
Request anyRequest(const Arch& arch) {
  Request request;
  do {
    request.op = allOps.at(below(2) == 0 ? 0 : below(allOps.size()));
    request.bytes = 1 << below(5);
  } while (whyUnavailable(request.op, request.bytes, arch));
  const int span = 1 << below(10);
  const int stride = 1 << (below(4) == 0 ? below(15) : below(4));
  const int twin = below(3);
  const int offInFour = below(3);
  for (int lane = 0; lane < warpLanes; ++lane) {
    if (below(4) < offInFour) continue;
    request.place(lane, (lane & twin) != 0 ? request.address[lane ^ twin] : below(span) * stride * request.bytes);
  }
  return request;
}

void checkProperty(void (*holds)(const Request&, const Arch&, const Schedule&)) {
  EXPECT_TRUE(rc::check([=] {
    for (int round = 0; round < 5; ++round) {
      const Arch arch = anyArch();
      const Request request = anyRequest(arch);
      holds(request, arch, scheduleOf(request, arch));
    }
  }));
}

TEST(Schedule, ServesEachActiveLaneOnceAndCompareAndSwapTwice) {
  checkProperty([](const Request& request, const Arch& arch, const Schedule& schedule) {
    std::array<int, warpLanes> served{};
    for (const Phase& phase : schedule.phases) {
      for (const Wavefront& wavefront : phase.wavefronts) {
        RC_ASSERT((wavefront.lanes() & ~phase.lanes) == 0U);
        for (const Delivery& delivery : wavefront.deliveries) {
          for (int lane : LanesOf(delivery.lanes)) ++served[lane];
        }
      }
    }
    const int parts = arch.banks == 16 ? std::max(1, request.bytes / 4) : 1;
    const int times = (request.op == Op::AtomicCas ? 2 : 1) * parts;
    for (int lane = 0; lane < warpLanes; ++lane) {
      RC_ASSERT(served[lane] == (hasLane(servedLanes(request), lane) ? times : 0));
    }
  });
}

/// The words, or on 3.x the 256-byte rows, that each bank is asked for, worked out from the bytes alone.
std::map<int, std::set<Address>> askedOfBanks(const Request& request, const Arch& arch, int part, LaneMask lanes) {
  const Address unit = arch.generation == Generation::Kepler ? 256 : 4;
  const int bytes = arch.banks == 16 ? std::min(request.bytes, 4) : request.bytes;
  std::map<int, std::set<Address>> asked;
  for (int lane : LanesOf(lanes)) {
    const Address first = request.address[lane] + 4 * part;
    for (Address byte = first; byte < first + bytes; ++byte) asked[arch.bankOf(byte)].insert(byte / unit);
  }
  return asked;
}

TEST(Schedule, NoBankDeliversTwoWordsInAWavefront) {
  checkProperty([](const Request& request, const Arch& arch, const Schedule& schedule) {
    // The guide's count for 16 bytes on 2.x lets the quarter-warps overlap, so there it holds for each alone.
    const LaneMask group = schedule.rules.staggered ? 0x00FF00FF : allLanes;
    for (const Phase& phase : schedule.phases) {
      for (const Wavefront& wavefront : phase.wavefronts) {
        for (const LaneMask lanes : {wavefront.lanes() & group, wavefront.lanes() & ~group}) {
          for (const auto& asked : askedOfBanks(request, arch, phase.part, lanes)) RC_ASSERT(asked.second.size() == 1U);
        }
      }
    }
  });
}

TEST(Schedule, ADeliveryNamesTheBanksOfItsLanes) {
  checkProperty([](const Request& request, const Arch& arch, const Schedule& schedule) {
    for (const Phase& phase : schedule.phases) {
      for (const Wavefront& wavefront : phase.wavefronts) {
        for (const Delivery& delivery : wavefront.deliveries) {
          const auto asked = askedOfBanks(request, arch, phase.part, delivery.lanes);
          RC_ASSERT(asked.begin()->first == delivery.firstBank);
          RC_ASSERT(std::ssize(asked) == delivery.banks);
        }
      }
    }
  });
}

TEST(Schedule, TheCountIsTheSchedules) {
  checkProperty([](const Request& request, const Arch& arch, const Schedule& schedule) {
    int wavefronts = 0;
    int conflicts = 0;
    for (const Phase& phase : schedule.phases) {
      wavefronts += std::ssize(phase.wavefronts);
      conflicts += std::ranges::count(phase.wavefronts, true, &Wavefront::conflict);
    }
    const Cost cost = costOf(request, arch);
    RC_ASSERT(cost.wavefronts == wavefronts);
    RC_ASSERT(cost.conflicts == conflicts);
    RC_ASSERT(cost == costOf(schedule));
  });
}

}  // namespace
}  // namespace bankscope
