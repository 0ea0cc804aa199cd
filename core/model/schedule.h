#pragma once

#include <vector>

#include "model/phases.h"

namespace bankscope {

/// What a bank, or a run of banks for a wide access, serves in one wavefront. If it serves several lanes, it is a
/// broadcast.
struct Delivery {
  int firstBank = 0;
  int banks = 1;
  LaneMask lanes = 0;

  bool operator==(const Delivery&) const = default;
};

struct Wavefront {
  /// No two deliveries share a bank, except in a staggered phase, whose two quarter-warps overlap in time.
  std::vector<Delivery> deliveries;
  /// It counts as a conflict: it is not the first wavefront of its phase, and not a `repeat`.
  bool conflict = false;
  /// The second pass of a compare-and-swap over the lanes of the wavefront before it.
  bool repeat = false;

  LaneMask lanes() const;
};

struct Phase {
  /// All the lanes of this phase, active or not.
  LaneMask lanes = 0;
  /// Which 4 bytes of each lane's element it serves, where `PhaseRules::parts` is more than 1.
  int part = 0;
  /// A phase with no active lane has none.
  std::vector<Wavefront> wavefronts;
};

/// Which lanes each wavefront serves, and from where. Within a bank, lower lanes go first.
struct Schedule {
  PhaseRules rules;
  std::vector<Phase> phases;
};

Schedule scheduleOf(const Request& request, const Arch& arch);

}  // namespace bankscope
