#pragma once

#include <algorithm>
#include <utility>

#include "script/values/value.h"
#include "trace/trace.h"

namespace bankscope::script {

/// In bytes a lane.
inline constexpr std::uint32_t widestAccess = 16;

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

/// Whether cp.async can move so many bytes a lane.
inline bool isCopyWidth(std::uint64_t bytes) {
  return std::ranges::any_of(widthsOf(Op::CpAsync), [&](int width) { return std::cmp_equal(width, bytes); });
}

}  // namespace bankscope::script
