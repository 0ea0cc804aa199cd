#pragma once

#include <set>
#include <string>
#include <vector>

#include "script/outline.h"
#include "script/record/reasons.h"
#include "script/syntax/ast.h"

namespace bankscope::script {

/// What a branch or loop on an unknown value is taken to do.
enum class AssumptionKind : std::uint8_t { Reached, RunsOnce, BarrierReached };

/// What of an access or an array can be unknown.
enum class UnknownPart : std::uint8_t { Address, Width, Size };

/// Collects diagnostics, each once, and what to ask the user for.
class Reporter {
 public:
  Reporter(const TokenStream& stream, std::vector<Diagnostic>& diagnostics, std::vector<MissingOutline>& missing);

  /// True the first time only, so that a message need not be made twice. False while muted.
  bool isNew(DiagnosticCode code, TokenSpan span);
  /// Takes the severity that the code has.
  void report(DiagnosticCode code, TokenSpan span, std::string message);
  /// Something at `span` that may touch shared memory is not analysed.
  void unsupported(TokenSpan span, std::string_view what);
  /// Says no more than that a guess at the block's shape may be wrong, where there is one.
  void outOfBounds(TokenSpan span, std::string_view message);
  /// The access or array at `span` is not analysed for want of a value.
  void dependsOnUnknown(ReasonId reason, TokenSpan span, UnknownPart part);
  /// Sites or a barrier ran under the condition at `span`, which is unknown.
  void assumed(ReasonId reason, TokenSpan span, AssumptionKind kind);
  /// An undeclared name was met. It becomes a note unless something needs it.
  void undeclared(ReasonId reason);
  /// Another diagnostic tells of that name, so it gets no note.
  void toldOf(std::string_view name) { toldOf_.emplace(name); }
  void askFor(MissingOutline missing);
  /// Adds the notes on undeclared names.
  void finish();

  /// Inside the library's own code, the script's call of it.
  const Expr& visible(const Expr& expr) const { return *(libraryCall != nullptr ? libraryCall : &expr); }
  const TokenStream& stream() const { return stream_; }

  Reasons reasons;
  /// The script's call of the function of the prelude that is running.
  const Expr* libraryCall = nullptr;
  /// While host code and settings are evaluated.
  bool muted = false;
  bool complete = true;
  /// Added to errors that a wrong guess at the block's shape would explain.
  std::string blockCaveat;

 private:
  void emit(Severity severity, DiagnosticCode code, TokenSpan span, std::string message);
  void askFor(const Reason& reason);

  const TokenStream& stream_;
  std::vector<Diagnostic>& diagnostics_;
  std::vector<MissingOutline>& missing_;
  std::set<std::tuple<DiagnosticCode, std::uint32_t, std::uint32_t>> seen_;
  std::vector<ReasonId> undeclared_;
  std::set<std::string> toldOf_;
};

}  // namespace bankscope::script
