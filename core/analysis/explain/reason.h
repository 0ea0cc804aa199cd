#pragma once

#include <optional>
#include <string>

#include "model/cost.h"
#include "trace/trace.h"

namespace bankscope::explaining {

/// The request that is being explained.
struct ExplainedRequest {
  const Request& request;
  const Schedule& schedule;
  const Arch& arch;
  const SharedArray* array;

  Address wordOf(int lane) const { return request.address[lane] / arch.bankBytes; }
};

struct Reason {
  std::string text;
  LaneMask lanes = 0;
  std::optional<int> bank;
};

/// Explains a request that has a conflict.
Reason conflictReason(const ExplainedRequest& explained);

/// Explains a request that has at least one active lane and no conflict.
Reason freeReason(const ExplainedRequest& explained);

/// Explains a copy that bypasses the cache, and has at least one active lane.
Reason copyReason(const ExplainedRequest& explained, const Cost& cost);

}  // namespace bankscope::explaining
