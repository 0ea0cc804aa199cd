#pragma once

#include <array>
#include <functional>
#include <optional>

#include "script/values/threads.h"

namespace bankscope::script {

// Values that differ between threads: making them, merging them and telling whether they do differ.

/// A value's bits warp by warp, whether or not threads differ.
class WarpBits {
 public:
  explicit WarpBits(const Value& value) : varying_(value.varying ? value.varying->bits.data() : nullptr) {
    if (varying_ == nullptr) same_.fill(value.bits);
  }
  const std::uint64_t* of(int warp) const { return varying_ != nullptr ? varying_ + warp * warpLanes : same_.data(); }

 private:
  const std::uint64_t* varying_;
  std::array<std::uint64_t, warpLanes> same_;
};

/// Asks `function(thread)` in each active thread; where it has no answer, the value is unknown for `reason`.
Value gather(Threads& threads, const Type* type, ReasonId reason,
             const std::function<std::optional<std::uint64_t>(int)>& function);

/// Makes a value that has a new column unknown in some of the active threads.
void markUnknown(const Threads& threads, Value& result, ReasonId reason, const ThreadMask& unknown);

/// Gives the `chosen` threads another value, and leaves the rest theirs.
void blend(Threads& threads, Value& into, const Value& from, const ThreadMask& chosen);

/// Its bits, if they are known and the same in all active threads.
std::optional<std::uint64_t> commonBits(Threads& threads, const Value& value);

}  // namespace bankscope::script
