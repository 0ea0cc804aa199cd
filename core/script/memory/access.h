#pragma once

#include "script/compiler_facts.h"
#include "script/values/value.h"
#include "trace/trace.h"

namespace bankscope::script {

/// One instruction, for all active threads.
struct Access {
  Op op = Op::Load;
  int bytes = 4;
  /// From the place's start.
  std::uint64_t offset = 0;
  /// No exact rule exists for what it stands for.
  bool estimate = false;
  std::uint16_t usedBytes = allBytesUsed;
  /// The threads of a store that write what is there already.
  const ThreadMask* repeats = nullptr;

  std::int64_t addressIn(const Value& place, int thread) const {
    return place.addressAt(thread) + static_cast<std::int64_t>(offset);
  }
};

}  // namespace bankscope::script
