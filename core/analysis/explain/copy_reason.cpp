#include <algorithm>

#include <fmt/format.h>

#include "analysis/explain/phrases.h"
#include "model/copy.h"

namespace bankscope::explaining {
namespace {

/// The first of the groups whose lanes fall into several of the parts.
std::optional<LaneMask> firstSplit(const LaneGroups& groups, const LaneGroups& parts) {
  const auto split = std::ranges::find_if(groups, [&](LaneMask group) {
    return std::ranges::count_if(parts, [&](LaneMask part) { return (part & group) != 0; }) > 1;
  });
  return split == groups.end() ? std::nullopt : std::optional(*split);
}

bool landsInOneRow(const Request& copy, LaneMask lanes) {
  bool isOneRow = true;
  for (const int lane : LanesOf(lanes))
    isOneRow &= copy.address[lane] / lineBytes == copy.address[lowestLane(lanes)] / lineBytes;
  return isOneRow;
}

}  // namespace

Reason copyReason(const ExplainedRequest& explained, const Cost& cost) {
  const Request& copy = explained.request;
  if (const std::optional<LaneMask> sector = firstSplit(sectorsOf(copy), piecesOf(copy))) {
    return {
        fmt::format("{} read one 32-byte sector of global memory, but do not land in one aligned 32 bytes of shared "
                    "memory, so that sector is fetched twice.",
                    lanesPhrase(*sector)),
        *sector};
  }
  if (const LaneMask zeros = copy.active & ~copy.source->lanes; zeros != 0 && cost.conflicts == 0) {
    return {fmt::format("Nothing is read for {}, where shared memory is filled with zeros.",
                        zeros == copy.active ? "any lane" : spelled(laneCount(zeros)) + " of the lanes"),
            zeros};
  }
  if (cost.conflicts == 0) {
    return {
        "A wavefront carries one 128-byte line of global memory into one row of shared memory. Here the lines and "
        "the rows match, and no sector is fetched twice."};
  }
  const LaneGroups lines = linesOf(copy);
  if (const std::optional<LaneMask> line = firstSplit(lines, wavefrontsOfCopy(copy))) {
    const std::string_view fault =
        landsInOneRow(copy, *line)
            ? "do not all move within it in the same way, and a wavefront moves all its lanes alike"
            : "land in more than one row of shared memory, and a wavefront fills only one";
    return {fmt::format("{} read one 128-byte line of global memory, but {}.", lanesPhrase(*line), fault), *line};
  }
  if (copy.active != copy.source->lanes && std::ssize(lines) <= cost.freeWavefronts)
    return {"The lanes that only write zeros are counted apart, as a store of 16 bytes would be.",
            copy.active & ~copy.source->lanes};
  return {
      fmt::format("The lanes read from {} lines of global memory, and a wavefront carries only one 128-byte line. No "
                  "layout of shared memory changes that; longer runs in global memory do.",
                  spelled(static_cast<int>(lines.size())))};
}

}  // namespace bankscope::explaining
