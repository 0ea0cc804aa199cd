#include "analysis/hazards/hazards.h"

#include <set>

#include "analysis/hazards/clashes.h"
#include "analysis/hazards/race_message.h"
#include "analysis/hazards/unwritten.h"

namespace bankscope::hazards {

std::vector<Diagnostic> findHazards(const Trace& trace, const std::stop_token& stop) {
  std::vector<Diagnostic> found;
  std::set<SourceRange> reported;
  const auto add = [&](Diagnostic diagnostic) {
    if (reported.insert(diagnostic.range).second) found.push_back(std::move(diagnostic));
  };

  const Clashes clashes = findClashes(trace, stop);
  for (const Clash& clash : clashes.acrossWarps) add(diagnosticFor(trace, clash));
  // The missing barrier is the news. What else looks wrong at those sites may well follow from it.
  for (const Clash& clash : clashes.acrossWarps) {
    reported.insert({trace.siteOf(clash.earlier.request).range, trace.siteOf(clash.later.request).range});
  }
  if (trace.launch.arch.capability >= Capability{7, 0}) {
    for (const Clash& clash : clashes.withinWarps) add(diagnosticFor(trace, clash));
  }
  for (Diagnostic& note : findUnwrittenReads(trace)) add(std::move(note));
  return found;
}

}  // namespace bankscope::hazards
