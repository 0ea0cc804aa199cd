#include "script/setup/counts.h"

#include "model/cost.h"

namespace bankscope::script {

Counts countsOf(const Trace& trace) {
  std::vector<std::int64_t> uses(trace.patterns.size());
  for (const TracedRequest& request : trace.requests) ++uses[request.pattern];
  Counts counts{.requests = std::ssize(trace.requests), .sharedBytes = trace.launch.sharedBytes()};
  for (PatternId id = 0; id < uses.size(); ++id) {
    const Cost cost = costOf(trace.patterns[id], trace.launch.arch);
    counts.wavefronts += uses[id] * cost.wavefronts;
    counts.conflicts += uses[id] * cost.conflicts;
  }
  return counts;
}

}  // namespace bankscope::script
