#pragma once

#include "script/compiler_facts.h"
#include "script/values/value.h"
#include "trace/trace.h"

namespace bankscope::script {

/// Where a copy that bypasses the cache reads, and how many bytes.
struct CopyOrigin {
  const Value& place;
  const Value& bytes;
};

/// One load, store or atomic, which all active threads run. It becomes one request for each warp.
struct Access {
  Op op = Op::Load;
  int bytes = 4;
  /// In bytes from the start of the place. A wide struct is moved by several accesses at rising offsets.
  std::uint64_t offset = 0;
  /// Its cost is only an estimate, because no exact rule is known for the instructions that it compiles to.
  bool estimate = false;
  Combining combining = Combining::Never;
  std::uint16_t usedBytes = allBytesUsed;
  /// For a store, the threads that write the value that is already there. Such a write cannot race.
  const ThreadMask* repeats = nullptr;
  const CopyOrigin* origin = nullptr;

  std::int64_t addressIn(const Value& place, int thread) const {
    return place.addressAt(thread) + static_cast<std::int64_t>(offset);
  }
};

}  // namespace bankscope::script
