#include "replay/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace bankscope {
namespace {

/// Returns how many cycles more than predicted a cp.async may take. On an H100 its global side cost up to 2. At 16
/// bytes the cost depends on the global addresses, and has no bound.
double copyAllowanceOf(const Request& request) {
  if (isWideCopy(request.op, request.bytes)) return std::numeric_limits<double>::infinity();
  return request.op == Op::CpAsync ? 2 : 0;
}

}  // namespace

std::string_view nameOf(Agreement agreement) {
  constexpr std::array<std::string_view, 4> names{"agrees", "lower-bound", "differs", "busy"};
  return names[static_cast<std::size_t>(agreement)];
}

Comparison& Comparison::operator+=(const Comparison& other) {
  requests += other.requests;
  predicted += other.predicted;
  measured += other.measured;
  spread += other.spread;
  copyAllowance += other.copyAllowance;
  busy = busy || other.busy;
  return *this;
}

Agreement Comparison::agreement() const {
  if (busy) return Agreement::Busy;
  // Timings come in thousandths, and 1.1 - 1 is a little over 0.1 in binary.
  const double tolerance = std::max(0.05 * predicted, 0.1 * requests) + 1e-9;
  const double excess = measured - predicted;
  if (std::abs(excess) <= tolerance) return Agreement::Agrees;
  return excess > 0 && excess <= copyAllowance + tolerance ? Agreement::LowerBound : Agreement::Differs;
}

Comparison compare(const Request& request, const Cost& cost, const Timing& timing, std::int64_t times) {
  return {.requests = times,
          .predicted = times * cost.cycles,
          .measured = times * timing.cycles,
          .spread = times * timing.spread,
          .copyAllowance = times * copyAllowanceOf(request),
          .busy = timing.busy};
}

bool latencyAgrees(double predicted, double measured) { return std::abs(measured - predicted) <= 2; }

}  // namespace bankscope
