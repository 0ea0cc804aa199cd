#pragma once

#include <optional>

#include "script/machine/machine.h"

namespace bankscope::script {

/// Watches an outermost loop close in on its bound, and foresees how much work it takes. If it is on course to end
/// within the limits for a long loop, the run is allowed that much, so that a GEMM finishes. If it is bound to go far
/// past the usual limits, the run is stopped at half of them. A wrong forecast changes no count.
class LoopForecast {
 public:
  explicit LoopForecast(Machine& machine) : m_(machine) {}

  /// Call this when an outermost loop starts.
  void watch(const Stmt& loop);
  /// Call this for every binary operator. It looks only at the comparison in the watched loop's condition.
  void noteOperands(const Expr& at, const Value& left, const Value& right) {
    if (&at == comparison_) measure(left, right);
  }

 private:
  struct Progress {
    /// The distance between the two sides of the comparison.
    double gap = 0;
    double steps = 0;
    double requests = 0;
  };

  void measure(const Value& left, const Value& right);
  void forecast(const Progress& now);

  Machine& m_;
  const Expr* comparison_ = nullptr;
  /// Only the comparison can end the loop.
  bool hasOneExit_ = false;
  std::optional<Progress> first_;
  /// How much the first round took off the gap.
  double firstStride_ = 0;
  std::uint64_t rounds_ = 0;
};

}  // namespace bankscope::script
