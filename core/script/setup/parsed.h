#pragma once

#include <ranges>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "script/eval/evaluator.h"
#include "script/imposed_run.h"

namespace bankscope::script {

/// A parsed script, with the evaluator that runs both its settings and its block. All of setup/ works on this.
struct Parsed {
  Preprocessed& source;
  Program& program;
  Machine& machine;
  Evaluator& evaluator;
  TraceHeader& trace;
  Outline& outline;
  Recording& recording;
  /// See `ScriptOptions::guessedBlock`.
  std::optional<Dim3> guessedBlock;
  const ImposedRun* imposed = nullptr;

  void error(DiagnosticCode code, std::string message, SourceRange range) const {
    trace.diagnostics.push_back({Severity::Error, code, std::move(message), locationOf(range)});
  }
};

/// Joins the items' names for a message, as in "a, b, c".
template <class Items, class NameOf>
std::string listed(const Items& items, NameOf nameOf) {
  return fmt::to_string(fmt::join(std::views::transform(items, nameOf), ", "));
}

/// Fills the outline. Unless the script or its settings have errors, it then runs one block and records it.
void runBlock(const Parsed& parsed);

/// A further run of the same script, with some of its launch changed.
struct Trial {
  Dim3 block;
  std::optional<Dim3> blockIndex;
  std::optional<Dim3> grid;
  bool hasShortLongs = false;
  /// See `markDataDependence`.
  bool hidesData = false;
  /// The budget of the block, after that of the host code.
  std::optional<std::int64_t> steps;
  /// If this is set, the run knows only what a compiler does, and so takes both arms of every branch on a thread's
  /// index or an argument. The variables that it uses are put here.
  std::vector<StaticVariable>* usedVariables = nullptr;
};

/// Runs the script again on a machine of its own, without parsing it again.
Trace runTrial(const Parsed& parsed, const Trial& trial);

/// Makes a trace of what has been recorded, with its own copy of the script's files.
Trace traceOf(const Parsed& parsed, TraceHeader header, TraceBuilder builder);

/// The script's file-level integer constants and integer macros, in the order they stand.
std::vector<ConstantOutline> findConstants(const Parsed& parsed);

}  // namespace bankscope::script
