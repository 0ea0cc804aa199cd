#pragma once

#include <optional>

#include "script/machine/machine.h"

namespace bankscope::script {

/// Watches an outermost loop close in on its bound, and foresees how much work is left. If the loop is on course to end
/// within the limits for a long loop, the run is allowed that much. So a GEMM finishes, and an endless loop is still
/// refused early. A wrong forecast changes no count.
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
  void allowTheRest(const Progress& now);

  Machine& m_;
  const Expr* comparison_ = nullptr;
  std::optional<Progress> first_;
  std::uint64_t rounds_ = 0;
};

}  // namespace bankscope::script
