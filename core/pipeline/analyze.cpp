#include "pipeline/analyze.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "pipeline/guessed_block.h"
#include "pipeline/last_block.h"
#include "script/script.h"
#include "trace/builder.h"

namespace bankscope {
namespace {

bool isRace(const Diagnostic& each) {
  return each.code == DiagnosticCode::Race || each.code == DiagnosticCode::WarpRace;
}

/// A loop whose bound is unknown is counted as running once, which would hide a race between one round and the next. So
/// the block is run again with two rounds.
std::vector<Diagnostic> racesInTwoRounds(const SourceFile& script, ScriptOptions options, const std::stop_token& stop) {
  options.assumedRounds = 2;
  std::vector<Diagnostic> races = reportOn(runScript(script, options, stop).trace, stop).diagnostics;
  std::erase_if(races, std::not_fn(isRace));
  return races;
}

/// Each access keeps one race, and the longer run's advice holds for more rounds.
void addRaces(std::vector<Diagnostic>& diagnostics, std::span<const Diagnostic> races) {
  std::erase_if(diagnostics, [&](const Diagnostic& each) {
    return isRace(each) && std::ranges::count(races, each.location, &Diagnostic::location) > 0;
  });
  diagnostics.insert(diagnostics.end(), races.begin(), races.end());
  std::ranges::stable_sort(diagnostics, comesBefore, &Diagnostic::location);
}

Analysis analysisOf(SourceFile script, ScriptRun run, const std::stop_token& stop,
                    std::span<const Diagnostic> moreRaces = {}) {
  Estimate estimate = estimateCompiled(run.trace, run.facts, stop);
  run.facts = {};
  Reading compiled = readingOf(std::move(estimate.trace), stop);
  // The report as written is made last, so that it records a cancellation in any earlier stage.
  Reading written = readingOf(std::move(run.trace), stop);
  addRaces(written.report.diagnostics, moreRaces);
  if (compiled.outcome() == Outcome::Broken && written.outcome() != Outcome::Broken) {
    // This can only be a bug in the estimate. Its empty trace must not be shown as a count of zero.
    written.report.diagnostics = compiled.report.diagnostics;
    written.report.complete = false;
  }
  if (run.lastBlock) addBugsOfLastBlock(written.report, *run.lastBlock, stop);
  discountGuessedBlock(written);
  discountGuessedBlock(compiled);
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

/// Moves each diagnostic of machine code to the user's own line, and marks that line.
void placeInOwnCode(Reading& compiled) {
  LineFinder lines(compiled.trace.sources);
  std::vector<Diagnostic>& diagnostics = compiled.report.diagnostics;
  for (Diagnostic& each : diagnostics) {
    each.location = compiled.trace.sources.inOwnCode(each.location);
    each.location.caller.reset();
    lines.markLine(each.location);
  }
}

/// Some bugs show only in the source, such as a subscript that leaves its row but not its array. Where both readers
/// find a bug, the source reader's words are kept, since they name the expression.
void addBugsAsWritten(std::vector<Diagnostic>& diagnostics, std::span<const Diagnostic> written) {
  const auto isBug = [](const Diagnostic& each) {
    return each.severity == Severity::Error || each.code == DiagnosticCode::WarpRace ||
           each.code == DiagnosticCode::MayOverrun;
  };
  std::erase_if(diagnostics, [&](const Diagnostic& each) {
    return std::ranges::any_of(written, [&](const Diagnostic& bug) {
      return isBug(bug) && bug.code == each.code && bug.location.file == each.location.file &&
             bug.location.line == each.location.line;
    });
  });
  for (Diagnostic bug : written) {
    bug.location.caller.reset();
    if (isBug(bug)) diagnostics.push_back(std::move(bug));
  }
}

/// An index expression says nothing of what is stored, or of what was stored before.
bool isAboutContents(const Diagnostic& each) { return each.code == DiagnosticCode::Uninitialized || isRace(each); }

}  // namespace

Analysis analyze(SourceFile script, const ScriptOptions& options, const std::stop_token& stop) {
  ScriptRun run = runScript(script, options, stop);
  const auto races = run.hasCutLoopShort ? racesInTwoRounds(script, options, stop) : std::vector<Diagnostic>();
  return analysisOf(std::move(script), std::move(run), stop, races);
}

Analysis withCompiled(Analysis analysis, Trace compiled, const std::stop_token& stop) {
  std::vector<Diagnostic> written = analysis.written.report.diagnostics;
  if (!analysis.written.report.complete) {
    // A race behind a guard that is the same for the whole block is proved only in the source. But machine code that
    // ran on no assumption knows better, and so does nvcc about code that the source reader passed over.
    if (compiled.complete || std::ranges::count(written, DiagnosticCode::Unsupported, &Diagnostic::code) > 0)
      written.clear();
    std::erase_if(written,
                  [](const Diagnostic& each) { return !isRace(each) && each.code != DiagnosticCode::MayOverrun; });
    Sources files{.files = std::move(analysis.written.trace.sources.files), .script = 0};
    analysis.written =
        readingOf(TraceBuilder().finish({.sources = std::move(files), .launch = compiled.launch, .complete = false}));
  }
  analysis.siteMap = siteMapByLine(analysis.written.trace, compiled);
  analysis.compiled = readingOf(std::move(compiled), stop);
  placeInOwnCode(analysis.compiled);
  std::vector<Diagnostic>& diagnostics = analysis.compiled.report.diagnostics;
  if (analysis.outline.expression) std::erase_if(diagnostics, isAboutContents);
  addBugsAsWritten(diagnostics, written);
  std::ranges::stable_sort(diagnostics, comesBefore, &Diagnostic::location);
  // The copies of an unrolled loop's instruction all stand on one line.
  diagnostics.erase(std::ranges::unique(diagnostics).begin(), diagnostics.end());
  analysis.optimisations.assign(analysis.written.trace.sites.size(), {});
  return analysis;
}

Analysis failedAnalysis(std::string fileName, Diagnostic error) {
  SourceFile script{.name = std::move(fileName)};
  ScriptRun run{.trace = TraceBuilder().finish({.sources = Sources::of(script), .diagnostics = {std::move(error)}})};
  return analysisOf(std::move(script), std::move(run), {});
}

}  // namespace bankscope
