#pragma once

#include <deque>
#include <stop_token>
#include <string>

#include "script/run_limits.h"
#include "script/scoped.h"
#include "script/values/value.h"
#include "trace/trace.h"

namespace bankscope::script {

/// Tracks which of the block's threads are running, as they all move through the script together. It also keeps the
/// budget of work that bounds a run.
class Threads {
 public:
  explicit Threads(std::stop_token stop) : stop_(std::move(stop)) { start({}); }

  /// Starts a block of this shape, with all threads active.
  void start(Dim3 shape);

  const ThreadMask& all() const { return all_; }
  /// The active threads, or all threads if none is active. Even a dry run has to compute constants, such as an array's
  /// size.
  const ThreadMask& activeOrAll() const { return active.any() ? active : all_; }
  /// Names the threads for a message, as in "thread 5 and 3 others".
  std::string nameOf(const ThreadMask& threads) const;

  /// Storage for a value that differs between threads. It is not cleared.
  VaryingRef newVarying();
  /// The form of a value that a compiler cannot relate to any other, with this many low bits known to be zero.
  Symbolic freshSymbolic(int zeros = 0) { return Symbolic::fresh(++freshCount_, zeros); }

  /// Charges work to the budget. Throws `Fatal` if that is used up, or if the run has been asked to stop. A step is
  /// about one operation on one value. The amounts are rough guesses at time, and affect no result.
  void spend(std::int64_t steps) {
    untilCheck_ -= steps;
    if (untilCheck_ < 0) check();
  }
  void spendEachWarp(std::int64_t steps) { spend(steps * active.warpCount()); }
  std::int64_t spent() const { return spent_ + stepsBetweenChecks - untilCheck_; }
  const std::stop_token& stopToken() const { return stop_; }

  /// The budget, in steps.
  std::int64_t stepLimit = limits::steps;
  /// The threads that run the current statement. If there are none, an expression has no effect but still has a type.
  ThreadMask active;
  /// The threads that got here only on an assumption about an unknown condition.
  ThreadMask assumed;
  /// Those of them whose condition may differ from thread to thread. What they do proves no bug.
  ThreadMask doubted;
  /// The latest assumption in force whose condition is the same in all threads.
  OptionalId premise;
  /// Why the condition of the latest assumption is unknown.
  ReasonId assumptionReason = 0;
  /// The threads that have returned from the kernel.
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
