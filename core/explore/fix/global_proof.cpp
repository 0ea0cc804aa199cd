#include "explore/fix/global_proof.h"

#include <fmt/format.h>

#include "explore/fix/summary.h"

namespace bankscope::fixing {

Analyzer withRandomData(Analyzer analyzer, const Analysis& analysis) {
  if (!analysis.leading().trace.globalWrites) analyzer.options.settings.push_back({"data", "*, random(1, 99)"});
  return analyzer;
}

std::optional<std::string> changedGlobalMemory(const Trace& before, const Trace& after) {
  if (!before.globalWrites || !after.globalWrites) return std::nullopt;
  if (const std::optional<std::string> element = firstDifference(*before.globalWrites, *after.globalWrites))
    return fmt::format("it would change what is written to {}", *element);
  if (const std::optional<std::string> buffer = firstDifference(before.footprints, after.footprints))
    return fmt::format("it would change which elements of {} are read or written", *buffer);
  return std::nullopt;
}

void dropThoseThatChangeGlobalMemory(FixSearch& search, const Analysis& analysis, const Analyzer& analyzer,
                                     const std::stop_token& stop) {
  if (search.fixes.empty() || analysis.written.trace.globalWrites || analysis.outline.expression) return;
  const Analyzer withData = withRandomData(analyzer.withBlockOf(analysis), analysis);
  const Analysis before = withData(analysis.script, stop);
  // Random values may make a loop too long to run, which says nothing against a fix.
  if (before.outcome() == Outcome::Broken) return;
  std::erase_if(search.fixes, [&](const Fix& fix) {
    const Analysis after = analyzeFixed(before, fix, withData, stop);
    const std::optional<std::string> change = changedGlobalMemory(before.written.trace, after.written.trace);
    if (change) search.dropped.push_back({titleOf(fix), *change});
    return change.has_value();
  });
}

}  // namespace bankscope::fixing
