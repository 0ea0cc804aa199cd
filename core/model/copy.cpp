#include "model/copy.h"

#include <array>

namespace bankscope {
namespace {

using Keys = std::array<std::uint64_t, warpLanes>;

/// Groups the lanes whose keys are equal.
LaneGroups groupsBy(LaneMask lanes, const Keys& keys) {
  LaneGroups groups;
  for (; lanes != 0; lanes &= ~groups.back()) {
    LaneMask same = 0;
    for (const int lane : LanesOf(lanes)) same |= keys[lane] == keys[lowestLane(lanes)] ? laneBit(lane) : 0;
    groups.push_back(same);
  }
  return groups;
}

/// Tells apart the blocks of that size in both memories, and the ways in which the places within them differ.
Keys keysOf(const Request& copy, std::uint32_t blockBytes, std::uint32_t comparedBits) {
  Keys keys{};
  for (const int lane : LanesOf(copy.source->lanes)) {
    const std::uint32_t global = copy.source->offset[lane];
    const Address shared = copy.address[lane];
    keys[lane] =
        std::uint64_t{global & -blockBytes} << 32 | (shared & -blockBytes) | ((global ^ shared) & comparedBits);
  }
  return keys;
}

LaneGroups sourceBlocksOf(const Request& copy, std::uint32_t blockBytes) {
  Keys keys{};
  for (const int lane : LanesOf(copy.source->lanes)) keys[lane] = copy.source->offset[lane] / blockBytes;
  return groupsBy(copy.source->lanes, keys);
}

}  // namespace

LaneGroups piecesOf(const Request& copy) { return groupsBy(copy.source->lanes, keysOf(copy, sectorBytes, 16)); }

LaneGroups wavefrontsOfCopy(const Request& copy) {
  Keys keys = keysOf(copy, lineBytes, 48);
  for (const LaneMask piece : piecesOf(copy)) {
    // The two lowest bits of a key are free, and say which halves of its sector the piece takes.
    std::uint64_t halves = 0;
    for (const int lane : LanesOf(piece)) halves |= (copy.source->offset[lane] & 16) != 0 ? 2 : 1;
    for (const int lane : LanesOf(piece)) keys[lane] |= halves;
  }
  // Lanes that write zeros are served as a store's are: eight at a time, and in turns where they want the same banks.
  std::array<std::array<std::uint64_t, 8>, 4> turns{};
  for (const int lane : LanesOf(copy.active & ~copy.source->lanes))
    keys[lane] = (lane / 8 * 8 + turns[lane / 8][copy.address[lane] / widestAccess % 8]++) << 2;
  return groupsBy(copy.active, keys);
}

LaneGroups sectorsOf(const Request& copy) { return sourceBlocksOf(copy, sectorBytes); }
LaneGroups linesOf(const Request& copy) { return sourceBlocksOf(copy, lineBytes); }

}  // namespace bankscope
