#pragma once

#include <deque>
#include <stop_token>
#include <string>

#include "script/run_limits.h"
#include "script/scoped.h"
#include "script/values/value.h"
#include "trace/trace.h"

namespace bankscope::script {

/// The block's threads, which all move through the script together, and what they may spend on it.
class Threads {
 public:
  explicit Threads(std::stop_token stop) : stop_(std::move(stop)) { start({}); }

  /// All are active, and none on an assumption.
  void start(Dim3 shape);

  const ThreadMask& all() const { return all_; }
  /// The active threads, or all if there are none: even a dry run needs its constants.
  const ThreadMask& activeOrAll() const { return active.any() ? active : all_; }
  /// "thread 5 and 3 others"
  std::string nameOf(const ThreadMask& threads) const;

  /// Its bits are arbitrary.
  VaryingRef newVarying();
  /// One that a compiler could not relate to any other.
  Symbolic freshSymbolic(int zeros = 0) { return Symbolic::fresh(++freshCount_, zeros); }

  /// Throws `Fatal` at the limit, or if asked to stop. A step is about one operation on one value, so what a caller
  /// spends is a rough guess at its time: it bounds how long a script can run, and bears on no result.
  void spend(std::int64_t steps) {
    untilCheck_ -= steps;
    if (untilCheck_ < 0) check();
  }
  void spendEachWarp(std::int64_t steps) { spend(steps * active.warpCount()); }

  /// Those that run the present statement. With none, an expression has no effect and still has a type.
  ThreadMask active;
  /// Those that are here only on an assumption about an unknown value.
  ThreadMask assumed;
  /// Why the latest assumption was made.
  ReasonId assumptionReason = 0;
  /// Those that have returned from the kernel.
  ThreadMask exited;

 private:
  static constexpr std::int64_t stepsBetweenChecks = 20'000;

  void check();

  std::stop_token stop_;
  Dim3 shape_;
  ThreadMask all_;
  std::deque<Varying> varyings_;
  std::vector<Varying*> spares_;
  std::uint64_t freshCount_ = 0;
  std::int64_t spent_ = 0;
  std::int64_t untilCheck_ = 0;
};

}  // namespace bankscope::script
