#include "script/script.h"

#include <algorithm>

#include "script/setup/block_run.h"
#include "script/setup/settings.h"

namespace bankscope {
namespace {

using namespace script;

/// `__CUDA_ARCH__` follows a setting that may stand anywhere, so a script that tests it is read twice.
Preprocessed preprocessed(SourceFile file, const ScriptOptions& options) {
  Preprocessed first;
  first.stream.files.push_back(std::move(file));
  preprocess(first, options, defaultArch().capability);
  const Capability capability = archIn(first).value_or(defaultArch()).capability;
  if (!first.usedCudaArch || capability == defaultArch().capability) return first;
  Preprocessed second;
  second.stream.files.push_back(std::move(first.stream.files.front()));
  preprocess(second, options, capability);
  return second;
}

void parseAndRun(Preprocessed& source, ScriptRun& run, const std::stop_token& stop) {
  Program program;
  Machine machine(source.stream, run.trace.diagnostics, run.outline.missing, stop);
  std::optional<Evaluator> evaluator;
  try {
    parseScript(source, program);
    evaluator.emplace(program, machine);
    runBlock({source, program, machine, *evaluator, run});
  } catch (const Fatal& fatal) {
    const TokenSpan position = evaluator ? evaluator->position() : TokenSpan{};
    run.trace.diagnostics.push_back(
        {Severity::Error, fatal.code, fatal.what(), fatal.range.value_or(source.stream.rangeOf(position))});
  }
  if (evaluator) run.outline.arguments = evaluator->kernelArguments().integers();
}

}  // namespace

ScriptRun runScript(SourceFile script, const ScriptOptions& options, const std::stop_token& stop) {
  Preprocessed source = preprocessed(std::move(script), options);
  ScriptRun run{.outline = {.form = Form::Fragment, .settings = std::move(source.settingOutlines)}};
  Trace& trace = run.trace;
  trace.diagnostics = std::move(source.diagnostics);
  trace.complete = std::ranges::count(trace.diagnostics, DiagnosticCode::Unsupported, &Diagnostic::code) == 0;
  const auto endsReading = [](const Diagnostic& each) {
    return each.code == DiagnosticCode::Limit || each.code == DiagnosticCode::Io;
  };
  if (std::ranges::none_of(trace.diagnostics, endsReading)) parseAndRun(source, run, stop);

  for (Diagnostic& diagnostic : trace.diagnostics) {
    diagnostic.inText = diagnostic.range.file != flagFile;
    diagnostic.range = inFiles(diagnostic.range);
  }
  std::ranges::stable_sort(trace.diagnostics, {},
                           [](const Diagnostic& each) { return std::pair(each.range.file, each.range.begin); });
  if (outcomeOf(trace.diagnostics) == Outcome::Broken) trace.complete = false;
  std::ranges::move(source.stream.files, std::back_inserter(trace.files));
  return run;
}

}  // namespace bankscope
