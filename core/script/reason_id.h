#pragma once

#include <cstdint>

namespace bankscope::script {

/// Why a value or a size is unknown: an index among the run's `Reasons`. 0 where it is known.
using ReasonId = std::uint32_t;

/// An error that has been reported, so that nothing more need be said.
inline constexpr ReasonId faultReason = 1;
/// A value that is never followed, such as a half's.
inline constexpr ReasonId untrackedReason = 2;

constexpr ReasonId reasonOr(ReasonId reason, ReasonId ifNone) { return reason != 0 ? reason : ifNone; }

}  // namespace bankscope::script
