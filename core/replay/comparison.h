#pragma once

#include <cstdint>
#include <string_view>

#include "model/cost.h"
#include "replay/timing.h"

namespace bankscope {

/// How a measurement compares with its prediction, from best to worst.
enum class Agreement : std::uint8_t {
  /// They are within 5% of each other, or within 0.1 cycle per request.
  Agrees,
  /// The GPU is slower, but by no more than the global side of its cp.async copies explains.
  LowerBound,
  Differs,
  /// The timing cannot be trusted either way.
  Busy,
};

/// The name in JSON: "lower-bound".
std::string_view nameOf(Agreement agreement);

/// Measured cycles beside the predicted ones, for a request or summed over many.
struct Comparison {
  std::int64_t requests = 0;
  std::int64_t predicted = 0;
  double measured = 0;
  double spread = 0;
  /// How much longer than predicted its copies may take.
  double copyAllowance = 0;
  bool busy = false;

  Comparison& operator+=(const Comparison& other);
  Agreement agreement() const;

  bool operator==(const Comparison&) const = default;
};

Comparison compare(const Request& request, const Cost& cost, const Timing& timing, std::int64_t times = 1);

/// Whether the two are within 2 cycles of each other. Both count only the cycles beyond a conflict-free load.
bool latencyAgrees(double predicted, double measured);

}  // namespace bankscope
