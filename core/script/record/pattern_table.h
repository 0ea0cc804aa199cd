#pragma once

#include <vector>

#include "trace/trace.h"

namespace bankscope::script {

/// Numbers the distinct requests. Every request is looked up here, so it allocates no node as a standard set would.
class PatternTable {
 public:
  PatternId intern(const Request& pattern);
  /// In the order of their numbers.
  std::vector<Request> release() && { return std::move(patterns_); }

 private:
  std::vector<Request> patterns_;
  /// Open addressing: 0 for a free place, otherwise a pattern's number plus one.
  std::vector<PatternId> places_ = std::vector<PatternId>(64);
};

}  // namespace bankscope::script
