#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/schedule.h"
#include "trace/trace.h"

namespace bankscope {

/// What one request costs and why, in words. All of it is plain UTF-8 text.
struct Explanation {
  /// "4-way conflict: 4 wavefronts where 1 would do"
  std::string verdict;
  /// One or two sentences that name the cause.
  std::string reason;
  /// The lanes and the bank that `reason` mentions, if any, so that a picture can point at them.
  LaneMask citedLanes = 0;
  std::optional<int> citedBank;

  bool operator==(const Explanation&) const = default;
};

/// If the array that the request goes to is given, the reason can speak of its rows and structs.
Explanation explain(const Request& request, const Schedule& schedule, const Arch& arch,
                    const SharedArray* array = nullptr);

/// Words the verdict on a request or on a whole block: "4-way conflict: 4 wavefronts where 1 would do".
std::string conflictVerdict(int ways, std::int64_t wavefronts, std::int64_t freeWavefronts);

/// Ends a verdict on copies that fetch some sectors twice: ", and 24 sectors fetched for 16". Otherwise it is empty.
std::string refetchVerdict(std::int64_t sectors, std::int64_t distinctSectors);

/// Returns "4-way" or "free", for a request or for a site's worst request. `ways` must be at least 1.
std::string badgeFor(int ways);

}  // namespace bankscope
