#include "analysis/occupancy.h"

#include <algorithm>
#include <utility>

#include "model/rounding.h"

namespace bankscope {
namespace {

int blocksBySharedMemory(std::uint64_t bytes, const Capacity& capacity) {
  if (std::cmp_greater(bytes, capacity.blockBytes)) return 0;
  return capacity.multiprocessorBytes / roundedUp(bytes + capacity.reservedBytes, capacity.allocationUnit);
}

int blocksByThreads(const Launch& launch) {
  const Capacity& capacity = launch.arch.capacity;
  const std::uint64_t threads = launch.block.volume();
  if (threads == 0 || std::cmp_greater(threads, capacity.blockThreads)) return 0;
  return capacity.multiprocessorThreads / warpLanes / launch.warps();
}

}  // namespace

Occupancy occupancyOf(const Launch& launch) {
  const Capacity& capacity = launch.arch.capacity;
  Occupancy occupancy{.byThreads = blocksByThreads(launch)};
  occupancy.blocks = std::min(occupancy.byThreads, capacity.multiprocessorBlocks);
  if (launch.sharedBytes() > 0) {
    occupancy.bySharedMemory = blocksBySharedMemory(launch.sharedBytes(), capacity);
    occupancy.blocks = std::min(occupancy.blocks, *occupancy.bySharedMemory);
  }
  return occupancy;
}

}  // namespace bankscope
