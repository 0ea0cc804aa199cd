#pragma once

#include <ranges>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "script/eval/evaluator.h"

namespace bankscope::script {

/// A script that has been read, with the evaluator that its settings and its block both run on.
struct Parsed {
  Preprocessed& source;
  Program& program;
  Machine& machine;
  Evaluator& evaluator;
  TraceHeader& trace;
  Outline& outline;
  Recording& recording;

  void error(DiagnosticCode code, std::string message, SourceRange range) const {
    trace.diagnostics.push_back({Severity::Error, code, std::move(message), locationOf(range)});
  }
};

/// "a, b, c"
template <class Items, class NameOf>
std::string listed(const Items& items, NameOf nameOf) {
  return fmt::to_string(fmt::join(std::views::transform(items, nameOf), ", "));
}

/// Fills the outline, and unless the script or its settings are broken runs one block and fills the trace.
void runBlock(const Parsed& parsed);

/// The script's file-level integer constants and integer macros, in the order they stand.
std::vector<ConstantOutline> findConstants(const Parsed& parsed);

}  // namespace bankscope::script
