#include "script/script.h"

#include <algorithm>

#include "script/missing_headers.h"
#include "script/preprocess/known_headers.h"
#include "script/setup/parsed.h"
#include "script/setup/settings.h"

namespace bankscope {
namespace {

using namespace script;

UnreadHeaders unreadHeadersOf(const Preprocessed& source) {
  if (source.unreadHeaders.empty()) return UnreadHeaders::None;
  return std::ranges::all_of(source.unreadHeaders, comesWithCompiler, &HeaderName::name) ? UnreadHeaders::OfCompiler
                                                                                         : UnreadHeaders::Any;
}

std::string lostHeaderOf(const Preprocessed& source) {
  const auto lost = std::ranges::find_if(source.unreadHeaders, [](const HeaderName& each) {
    return !each.isAngled && !comesWithCompiler(each.name) && !isKnownLibrary(each.name);
  });
  return lost == source.unreadHeaders.end() ? "" : lost->spelled();
}

/// A run that is broken off by an error records nothing.
Recording parseAndRun(Preprocessed& source, const ScriptOptions& options, TraceHeader& trace, Outline& outline,
                      const std::stop_token& stop) {
  Program program;
  Machine machine(source.stream, trace.diagnostics, outline.missing, stop);
  machine.assumedRounds = options.assumedRounds;
  machine.memory.contents.order = AtomicOrder(options.trustsAtomicResults);
  std::optional<Evaluator> evaluator;
  Recording recording;
  try {
    parseScript(source, program);
    source.isParsed = true;
    machine.reporter.unreadHeaders = unreadHeadersOf(source);
    machine.reporter.lostHeader = lostHeaderOf(source);
    evaluator.emplace(program, machine);
    runBlock(
        {source, program, machine, *evaluator, trace, outline, recording, options.guessedBlock, options.imposed.get()});
  } catch (const Fatal& fatal) {
    const TokenSpan position = evaluator ? evaluator->position() : TokenSpan{};
    trace.diagnostics.push_back(
        {Severity::Error, fatal.code, fatal.what(), locationOf(fatal.range.value_or(source.stream.rangeOf(position)))});
  }
  if (evaluator) outline.arguments = evaluator->kernelArguments().integers();
  recording.hasCutLoopShort = machine.hasCutLoopShort;
  recording.isOrderMisjudged = machine.memory.contents.order.isMisjudged();
  return recording;
}

ScriptRun runPreprocessed(Preprocessed& source, const ScriptOptions& options, const std::stop_token& stop) {
  Outline outline{.form = Form::Fragment, .settings = std::move(source.settingOutlines)};
  outline.absentHeaders.assign(source.absentHeaders.begin(), source.absentHeaders.end());
  TraceHeader trace{.diagnostics = std::move(source.diagnostics)};
  trace.complete = std::ranges::count(trace.diagnostics, DiagnosticCode::Unsupported, &Diagnostic::code) == 0;
  const auto endsReading = [](const Diagnostic& each) {
    return each.code == DiagnosticCode::Limit || each.code == DiagnosticCode::Io;
  };
  Recording recording;
  if (!source.isOtherLanguage && std::ranges::none_of(trace.diagnostics, endsReading))
    recording = parseAndRun(source, options, trace, outline, stop);

  std::ranges::move(source.stream.files, std::back_inserter(trace.sources.files));
  trace.sources.script = 0;
  ScriptRun run{std::move(recording.builder).finish(std::move(trace)), std::move(outline), std::move(recording.facts),
                std::move(recording.lastBlock)};
  // The builder empties a trace that breaks a rule.
  run.facts.requests.resize(run.trace.requests.size());
  run.hasCutLoopShort = recording.hasCutLoopShort;
  run.isOrderMisjudged = recording.isOrderMisjudged;
  return run;
}

}  // namespace

ScriptRun runScript(SourceFile script, const ScriptOptions& options, const std::stop_token& stop) {
  Preprocessed source = preprocessed(std::move(script), options);
  MissingHeaderCheck check(source, options);
  ScriptRun run = runPreprocessed(source, options, stop);
  if (run.isOrderMisjudged) {
    ScriptOptions wary = options;
    wary.trustsAtomicResults = false;
    return runScript(std::move(run.trace.sources.files.front()), wary, stop);
  }
  const bool metLimit = std::ranges::count(run.trace.diagnostics, DiagnosticCode::Limit, &Diagnostic::code) > 0;
  if (metLimit && !source.isParsed && !options.includeFolders.empty() && run.trace.sources.files.size() > 1) {
    // A folder may hold a whole library, which the kernel's own accesses seldom need.
    ScriptOptions without = options;
    without.includeFolders.clear();
    run = runScript(std::move(run.trace.sources.files.front()), without, stop);
    run.trace.diagnostics.push_back({Severity::Note, DiagnosticCode::Assumed,
                                     "the headers under -I are too much to read, so they are taken as missing; "
                                     "--compile reads them all"});
    return run;
  }
  check.judge(run, [&](Preprocessed& other) { return runPreprocessed(other, options, stop); });
  return run;
}

}  // namespace bankscope
