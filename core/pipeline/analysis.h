#pragma once

#include <functional>
#include <stop_token>
#include <vector>

#include "analysis/report.h"
#include "estimate/estimate.h"
#include "script/options.h"
#include "script/outline.h"
#include "trace/site_map.h"

// What the pipeline gives, as plain values. Code that only draws or searches includes this and not analyze.h.

namespace bankscope {

enum class ReadingKind : std::uint8_t { Written, Compiled };

/// All that is known of one text.
struct Analysis {
  /// The text, as it was handed over.
  SourceFile script;
  Outline outline;
  Reading written;
  /// This is the estimate, until a reading of the machine code takes its place. `compiled.trace.reader` says which it
  /// is.
  Reading compiled;
  SiteMap siteMap;
  /// What the estimate does to each site as written.
  std::vector<Optimisation> optimisations;

  const Reading& reading(ReadingKind kind) const { return kind == ReadingKind::Written ? written : compiled; }
  const Launch& launch() const { return written.trace.launch; }
  Outcome outcome() const { return written.outcome(); }

  /// The sum over the sites as compiled that a site as written owns.
  Counts compiledCountsAt(SiteId writtenSite) const {
    Counts sum;
    for (const SiteId id : siteMap.ownedBy(writtenSite)) sum += compiled.report.sites[id].counts;
    return sum;
  }
};

/// A function that analyses a text, with its options. Sweeps, fixes and before-and-after figures are handed one, so
/// that they need not know which reader runs.
struct Analyzer {
  std::function<Analysis(SourceFile, const ScriptOptions&, const std::stop_token&)> run;
  ScriptOptions options;

  Analysis operator()(SourceFile script, const std::stop_token& stop = {}) const {
    return run(std::move(script), options, stop);
  }
  Analyzer with(ScriptOptions others) const { return {run, std::move(others)}; }
};

}  // namespace bankscope
