#pragma once

#include <vector>

#include "analysis/timeline/timeline.h"

namespace bankscope {

/// The stores whose bytes a load reads.
struct StoresRead {
  /// The latest comes first.
  std::vector<RequestId> stores;
  /// Some of its bytes come from no store that the trace holds.
  bool readsOtherBytes = false;
  /// It is false if a race, or a store that was not analysed, may put other values there.
  bool isCertain = true;
};

StoresRead storesReadBy(const Timeline& timeline, RequestId load);

}  // namespace bankscope
