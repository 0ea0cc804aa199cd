#pragma once

#include <optional>
#include <string>

#include "model/schedule.h"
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

/// For a request with a conflict.
Reason conflictReason(const ExplainedRequest& explained);

/// For a request with an active lane and no conflict.
Reason freeReason(const ExplainedRequest& explained);

}  // namespace bankscope::explaining
