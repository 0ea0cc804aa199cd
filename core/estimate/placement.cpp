#include "estimate/placement.h"

#include <algorithm>
#include <bit>

#include "estimate/instruction.h"
#include "model/rounding.h"

namespace bankscope::estimate {
namespace {

int alignmentOf(std::uint64_t address) { return 1 << std::countr_zero(address | widestAccess); }

bool namesInteger(const std::string& type) {
  return type.find("short") != std::string::npos || type.find("int") != std::string::npos;
}

}  // namespace

std::vector<ArrayPlacement> placementsOf(const Trace& trace) {
  const std::vector<bool> unseen = arraysWithUnseenStores(trace);
  const auto dynamicAllocation = static_cast<std::uint32_t>(trace.arrays.size());
  std::vector<ArrayPlacement> placements;
  std::uint64_t end = 0;
  for (ArrayId id = 0; id < trace.arrays.size(); ++id) {
    const SharedArray& array = trace.arrays[id];
    ArrayPlacement placement{.allocation = dynamicAllocation,
                             .declaredAlignment = widestAccess,
                             .packedAlignment = widestAccess,
                             .halfPrecision = !namesInteger(array.elementType),
                             .changesUnseen = unseen[id]};
    if (!array.dynamic) {
      const std::uint64_t alignment = std::max(array.alignment, 1U);
      const std::uint64_t start = roundedUp(end, alignment);
      end = start + array.bytes;
      placement.allocation = id;
      placement.declaredAlignment = alignmentOf(alignment);
      placement.packedAlignment = alignmentOf(start);
      placement.packedShift = static_cast<std::int64_t>(start) - array.base;
    }
    placements.push_back(placement);
  }
  return placements;
}

}  // namespace bankscope::estimate
