#pragma once

#include <fmt/format.h>

#include "model/pausing.h"
#include "script/memory/memory.h"
#include "script/record/undeclared_arrays.h"

namespace bankscope::script {

/// The simulated block: its threads, its memory, and what records its requests. The evaluator and the built-in
/// functions work on it, and it knows nothing of them.
struct Machine {
  Machine(const TokenStream& stream, std::vector<Diagnostic>& diagnostics, std::vector<MissingOutline>& missing,
          std::stop_token stop)
      : threads(std::move(stop)), reporter(stream, diagnostics, missing) {}

  /// This comes first because it owns the storage of varying values, and so must outlive all of them.
  Threads threads;
  TypeTable types;
  Alu alu{threads, types};
  Reporter reporter;
  Reasons& reasons = reporter.reasons;
  UndeclaredArrays undeclaredArrays{threads, reporter};
  Recorder recorder{threads, reporter};
  Memory memory{threads, types, alu, recorder, reporter};

  /// These are explained in `ScriptOptions` and `ScriptRun`.
  std::uint64_t assumedRounds = 1;
  bool hasCutLoopShort = false;
  /// A branch has met an unknown condition since the outermost running loop began.
  bool hasAssumedInLoop = false;

  /// True while settings and host code are evaluated, before the block starts.
  bool isHost() const { return reporter.muted; }
  /// The result of a function that returns `void`.
  Value nothing() const { return Value::unknownOf(types.voidType, untrackedReason); }
  /// The reason for a kind of value that is never tracked. `what` completes the message "its address depends on ...".
  ReasonId untracked(const Expr& at, std::string_view what) { return reasons.because(Cause::Untracked, at.span, what); }
  /// The same for C++ whose meaning is not modelled, where the machine code would tell.
  ReasonId unmodelled(const Expr& at, std::string_view what) {
    return reasons.because(Cause::Unmodelled, at.span, what);
  }

  /// Counts one more level of recursion for as long as the result lives, so that no script can overflow the stack.
  Scoped<int> deeper() {
    threads.spend(1);
    if (depth_ >= limits::evaluationDepth) failTooDeep();
    return {depth_, depth_ + 1};
  }
  /// The active threads have come to the place before this token, which lies between two statements.
  void passPlace(std::uint32_t token) {
    if (!isHost()) recorder.lockstep().pass(token, depth_);
  }

 private:
  [[noreturn]] static void failTooDeep() {
    // Unwinding so many calls takes long.
    mayPause();
    throw Fatal(DiagnosticCode::Limit,
                fmt::format("expressions, calls and definitions nest more than {} deep", limits::evaluationDepth));
  }

  int depth_ = 0;
};

}  // namespace bankscope::script
