#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "analysis/report.h"
#include "estimate/estimate.h"
#include "sass/listing.h"
#include "script/options.h"
#include "script/outline.h"
#include "trace/site_map.h"

// What the pipeline gives, as plain values. Code that only draws or searches includes this and not analyze.h.

namespace bankscope {

struct PlannedCall;

enum class ReadingKind : std::uint8_t { Written, Compiled };

/// All that is known of one text.
struct Analysis {
  /// The text, as it was handed over. For a file of machine code it has that file's name, and holds only settings.
  SourceFile script;
  /// With machine code, `kernels` and `missing` are what that offers and needs. A parameter without a name is missing
  /// under its place, such as "3", which is how `arg` takes it.
  Outline outline;
  /// It has no sites and no diagnostics unless `hasWritten()`.
  Reading written;
  /// This is the estimate, until a reading of the machine code takes its place. `compiled.trace.reader` says which it
  /// is.
  Reading compiled;
  SiteMap siteMap;
  /// What the estimate does to each site as written.
  std::vector<Optimisation> optimisations;
  /// The machine code that was run, or null. Its only kernel is the chosen one. Its locations point into
  /// `compiled.trace.sources`, whose first files are those of the reading as written, in the same order.
  std::shared_ptr<const sass::Listing> listing;
  /// How it was run, and which of its instructions ran.
  std::shared_ptr<const PlannedCall> call;
  std::vector<bool> hasRun;

  /// Whether the reading as compiled comes from machine code. If that could not be built or read, the reading is
  /// broken, and its diagnostics say why.
  bool isExact() const { return compiled.trace.reader == Reader::MachineCode; }
  /// Beside machine code, the reading as written is kept only if it is complete.
  bool hasWritten() const { return !isExact() || written.report.complete; }
  /// The reading whose launch, diagnostics, occupancy and completeness stand for the whole analysis. That of machine
  /// code has the bugs found in the source too.
  ReadingKind leadingKind() const { return isExact() ? ReadingKind::Compiled : ReadingKind::Written; }
  const Reading& leading() const { return reading(leadingKind()); }

  const Reading& reading(ReadingKind kind) const { return kind == ReadingKind::Written ? written : compiled; }
  const Launch& launch() const { return leading().trace.launch; }
  Outcome outcome() const { return leading().outcome(); }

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
  /// For an edited text that is compared with `before`. A new layout must not change the guess at the block.
  Analyzer withBlockOf(const Analysis& before) const {
    Analyzer same = *this;
    if (before.launch().isBlockGuessed) same.options.guessedBlock = before.launch().block;
    return same;
  }
};

}  // namespace bankscope
