#pragma once

#include "script/memory/memory.h"

namespace bankscope::script {

/// All that a block runs on.
struct Machine {
  Machine(const TokenStream& stream, std::vector<Diagnostic>& diagnostics, std::vector<MissingOutline>& missing,
          std::stop_token stop)
      : threads(std::move(stop)), reporter(stream, diagnostics, missing) {}

  /// First, so that it outlives every value.
  Threads threads;
  TypeTable types;
  Alu alu{threads, types, Reporter::untracked};
  Reporter reporter;
  Recorder recorder{threads, reporter};
  Memory memory{threads, types, alu, recorder, reporter};

  Value nothing() const { return Value::unknownOf(types.voidType, Reporter::untracked); }
  /// A value that is never followed. `what` completes "depends on".
  ReasonId untracked(const Expr& at, std::string_view what) {
    return reporter.because(Cause::Untracked, at.span, what);
  }
};

}  // namespace bankscope::script
