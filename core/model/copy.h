#pragma once

#include <vector>

#include "model/request.h"

// A 16-byte `cp.async.cg` bypasses the L1 cache. It has no phases, and its cost is not a matter of banks: what counts
// is how each lane's global address lines up with its shared one. docs/model.md states the rule.

namespace bankscope {

/// Global memory is fetched in sectors, four to a line. A row of shared memory spans the banks once.
inline constexpr std::uint32_t sectorBytes = 32;
inline constexpr std::uint32_t lineBytes = 128;

/// Groups of lanes, listed by their lowest lane.
using LaneGroups = std::vector<LaneMask>;

/// Each piece fetches one sector. So a sector whose lanes fall into two pieces is fetched twice.
LaneGroups piecesOf(const Request& copy);

LaneGroups wavefrontsOfCopy(const Request& copy);

/// The lanes that read each sector, and each line.
LaneGroups sectorsOf(const Request& copy);
LaneGroups linesOf(const Request& copy);

/// A wavefront holds at most 8 lanes of 16 bytes.
inline int fewestWavefrontsOf(const Request& copy) { return (laneCount(copy.active) + 7) / 8; }

}  // namespace bankscope
