#pragma once

#include <QString>
#include <vector>

#include "figure/scene.h"
#include "model/lanes.h"

namespace bankscope {

/// Adjacent banks.
struct BankRun {
  int first = 0;
  int count = 1;

  bool holds(int bank) const { return bank >= first && bank < first + count; }
  bool operator==(const BankRun&) const = default;
};

/// Returns the banks that an access of the request's width covers at this address.
BankRun banksAt(const Scene& scene, Address element);

/// The served lanes whose element holds this byte.
LaneMask lanesAt(const Scene& scene, Address byte);

LaneMask lanesInBank(const Scene& scene, int bank);

/// The lanes that wait for a bank.
LaneMask conflictingLanes(const Schedule& schedule);

/// Returns the wavefronts in the order in which they are served. The pointers point into the schedule.
std::vector<const Wavefront*> wavefrontsOf(const Schedule& schedule);

/// Lists lanes briefly enough to fit in a cell: "3", "0–7", "0,16", "0,4…28".
QString laneList(LaneMask lanes);

/// "lane 3", "lanes 0–7"
QString namedLanes(LaneMask lanes);

}  // namespace bankscope
