#pragma once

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

}  // namespace bankscope::script
