#pragma once

#include <stop_token>
#include <vector>

#include "explore/fix/workload.h"

namespace bankscope::fixing {

/// A layout, and what the target's accesses should cost under it.
struct Candidate {
  Layout layout;
  /// The wavefronts as written and as compiled. The first is exact. The second assumes that no new accesses merge.
  std::int64_t written = 0;
  std::int64_t compiled = 0;
};

/// Finds the best layouts of each kind that should cost clearly less as compiled than the present one. Of equally good
/// layouts the simpler wins. `pitches` are row lengths of a flat array that are worth trying besides the powers of two.
std::vector<Candidate> searchLayouts(const Analysis& analysis, const Target& target,
                                     const std::vector<std::uint32_t>& pitches, const std::stop_token& stop);

/// Does the same search among pads alone.
std::vector<Candidate> searchPads(const Analysis& analysis, const Target& target, const std::stop_token& stop);

/// Returns the negative pad that removes what looks like padding at the end of each row: a few untouched elements after
/// a round number, as in `tile[32][33]`.
std::optional<Pad> padToTakeOut(const Analysis& analysis, const Target& target);

}  // namespace bankscope::fixing
