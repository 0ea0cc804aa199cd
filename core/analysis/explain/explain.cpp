#include "analysis/explain/explain.h"

#include <fmt/format.h>

#include "analysis/explain/reason.h"
#include "model/cost.h"
#include "trace/numbers.h"

namespace bankscope {
namespace {

std::string verdictOn(const Cost& cost) {
  if (cost.ways == 0) return "No active lane: no wavefront";
  if (cost.ways == 1) return fmt::format("No conflict: {}", counted(cost.wavefronts, "wavefront"));
  return conflictVerdict(cost.ways, cost.wavefronts, cost.freeWavefronts);
}

explaining::Reason reasonFor(const explaining::ExplainedRequest& explained, const Cost& cost) {
  if (explained.request.source && cost.ways > 0) return copyReason(explained, cost);
  if (cost.ways > 1) return conflictReason(explained);
  if (cost.ways == 1) return freeReason(explained);
  if (explained.request.active == 0) return {"Every lane is switched off, so the warp issues no request."};
  return {fmt::format("{} reads its addresses from lanes 0 to {}, and those are all switched off.",
                      nameOf(explained.request.op), highestLane(addressedLanes(explained.request.op)))};
}

}  // namespace

Explanation explain(const Request& request, const Schedule& schedule, const Arch& arch, const SharedArray* array) {
  const Cost cost = costOf(request, arch);
  explaining::Reason reason = reasonFor({request, schedule, arch, array}, cost);
  const bool estimate = cost.ways > 0 && isEstimate(request);
  return {.verdict =
              verdictOn(cost) + refetchVerdict(cost.sectors, cost.distinctSectors) + (estimate ? " (an estimate)" : ""),
          .reason = std::move(reason.text),
          .citedLanes = reason.lanes,
          .citedBank = reason.bank};
}

std::string conflictVerdict(int ways, std::int64_t wavefronts, std::int64_t freeWavefronts) {
  return fmt::format("{}-way conflict: {} where {} would do", ways, counted(wavefronts, "wavefront"),
                     grouped(freeWavefronts));
}

std::string refetchVerdict(std::int64_t sectors, std::int64_t distinctSectors) {
  if (sectors == distinctSectors) return "";
  return fmt::format(", and {} fetched for {}", counted(sectors, "sector"), grouped(distinctSectors));
}

std::string badgeFor(int ways) { return ways > 1 ? fmt::format("{}-way", ways) : "free"; }

}  // namespace bankscope
