#pragma once

#include <array>
#include <functional>
#include <optional>

#include "script/values/threads.h"

namespace bankscope::script {

// These functions make values that differ between threads, merge them, and test whether they really differ.

/// Presents a value as 32 numbers for each warp, so that one loop serves both uniform and varying values.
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

/// Builds a value by calling `function(thread)` for each active thread. Where that returns none, the value is unknown
/// for `reason`.
Value gather(Threads& threads, const Type* type, ReasonId reason,
             const std::function<std::optional<std::uint64_t>(int)>& function);

/// Makes a result unknown in some of the active threads. It must have a new `Varying` that nothing else shares.
void markUnknown(const Threads& threads, Value& result, ReasonId reason, const ThreadMask& unknown);

/// Overwrites `into` with `from` in the `chosen` threads only, as a masked assignment does.
void blend(Threads& threads, Value& into, const Value& from, const ThreadMask& chosen);

/// The value's bits, if they are known and the same in all active threads.
std::optional<std::uint64_t> commonBits(Threads& threads, const Value& value);

}  // namespace bankscope::script
