#include "pipeline/analyze.h"

#include <utility>

#include "script/script.h"
#include "trace/builder.h"

namespace bankscope {
namespace {

Analysis analysisOf(SourceFile script, ScriptRun run, const std::stop_token& stop) {
  Estimate estimate = estimateCompiled(run.trace, run.facts, stop);
  run.facts = {};
  Reading compiled = readingOf(std::move(estimate.trace), stop);
  // The report as written is made last, so that it records a cancellation in any earlier stage.
  Reading written = readingOf(std::move(run.trace), stop);
  if (compiled.outcome() == Outcome::Broken && written.outcome() != Outcome::Broken) {
    // This can only be a bug in the estimate. Its empty trace must not be shown as a count of zero.
    written.report.diagnostics = compiled.report.diagnostics;
    written.report.complete = false;
  }
  // Hazards are not looked for in an estimate, so it takes over the diagnostics of the program as written.
  compiled.report.diagnostics = written.report.diagnostics;
  compiled.report.complete = written.report.complete;
  return {.script = std::move(script),
          .outline = std::move(run.outline),
          .written = std::move(written),
          .compiled = std::move(compiled),
          .siteMap = std::move(estimate.siteMap),
          .optimisations = std::move(estimate.optimisations)};
}

}  // namespace

Analysis analyze(SourceFile script, const ScriptOptions& options, const std::stop_token& stop) {
  ScriptRun run = runScript(script, options, stop);
  return analysisOf(std::move(script), std::move(run), stop);
}

Analysis withCompiled(Analysis analysis, Trace compiled, const std::stop_token& stop) {
  analysis.siteMap = siteMapByLine(analysis.written.trace, compiled);
  analysis.compiled = readingOf(std::move(compiled), stop);
  analysis.optimisations.assign(analysis.written.trace.sites.size(), {});
  return analysis;
}

Analysis failedAnalysis(std::string fileName, Diagnostic error) {
  SourceFile script{.name = std::move(fileName)};
  ScriptRun run{.trace = TraceBuilder().finish({.sources = Sources::of(script), .diagnostics = {std::move(error)}})};
  return analysisOf(std::move(script), std::move(run), {});
}

}  // namespace bankscope
