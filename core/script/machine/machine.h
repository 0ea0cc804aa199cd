#pragma once

#include <fmt/format.h>

#include "script/memory/memory.h"
#include "script/record/undeclared_arrays.h"

namespace bankscope::script {

/// All that a block runs on.
struct Machine {
  Machine(const TokenStream& stream, std::vector<Diagnostic>& diagnostics, std::vector<MissingOutline>& missing,
          std::stop_token stop)
      : threads(std::move(stop)), reporter(stream, diagnostics, missing) {}

  /// First, so that it outlives every value.
  Threads threads;
  TypeTable types;
  Alu alu{threads, types};
  Reporter reporter;
  Reasons& reasons = reporter.reasons;
  UndeclaredArrays undeclaredArrays{threads, reporter};
  Recorder recorder{threads, reporter};
  Memory memory{threads, types, alu, recorder, reporter};

  /// Host code and settings are being evaluated, and no block yet.
  bool isHost() const { return reporter.muted; }
  Value nothing() const { return Value::unknownOf(types.voidType, untrackedReason); }
  /// A value that is never followed. `what` completes "depends on".
  ReasonId untracked(const Expr& at, std::string_view what) { return reasons.because(Cause::Untracked, at.span, what); }

  /// Counts one more level of recursion for as long as the result lives, so that no script can overflow the stack.
  Scoped<int> deeper() {
    threads.spend(1);
    if (depth_ >= limits::evaluationDepth) failTooDeep();
    return {depth_, depth_ + 1};
  }

 private:
  [[noreturn]] static void failTooDeep() {
    throw Fatal(DiagnosticCode::Limit,
                fmt::format("expressions, calls and definitions nest more than {} deep", limits::evaluationDepth));
  }

  int depth_ = 0;
};

}  // namespace bankscope::script
