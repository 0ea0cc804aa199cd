#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// The totals by which a trial is compared with the run itself.
struct Counts {
  std::int64_t requests = 0;
  std::int64_t wavefronts = 0;
  std::int64_t conflicts = 0;
  std::uint64_t sharedBytes = 0;

  bool operator==(const Counts&) const = default;
};

Counts countsOf(const Trace& trace);
/// Those of the block that has just been run and recorded.
inline Counts countsOfRun(const Parsed& parsed) {
  return countsOf(traceOf(parsed, parsed.trace, parsed.recording.builder));
}

}  // namespace bankscope::script
