#pragma once

#include <stop_token>
#include <vector>

#include "explore/fix/workload.h"

namespace bankscope::fixing {

/// A layout, and what the target's accesses should cost under it.
struct Candidate {
  Layout layout;
  /// Wavefronts. The first is exact; the second rests on what merges now.
  std::int64_t written = 0;
  std::int64_t compiled = 0;
};

/// The best layouts of each kind that should cost clearly less as compiled than the present one, the simpler of equals.
/// `pitches` are lengths of a flat array's rows that are worth trying beside the powers of two.
std::vector<Candidate> searchLayouts(const Analysis& analysis, const Target& target,
                                     const std::vector<std::uint32_t>& pitches, const std::stop_token& stop);

/// The same among the pads alone.
std::vector<Candidate> searchPads(const Analysis& analysis, const Target& target, const std::stop_token& stop);

/// Takes out what looks like a pad at the end of each row: a few elements, past a round number, that nothing touches.
std::optional<Pad> padToTakeOut(const Analysis& analysis, const Target& target);

}  // namespace bankscope::fixing
