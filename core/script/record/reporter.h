#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "script/outline.h"
#include "script/record/reasons.h"
#include "script/syntax/ast.h"

namespace bankscope::script {

/// What a branch or loop on an unknown value is assumed to do.
enum class AssumptionKind : std::uint8_t { Reached, RunsOnce, BarrierReached };

/// The part of an access, an array or a call that depends on an unknown value.
enum class UnknownPart : std::uint8_t { Address, Width, Size, Function };

/// Which headers the script includes that are not read.
enum class UnreadHeaders : std::uint8_t { None, OfCompiler, Any };

/// Collects the diagnostics, each only once, and the values to ask the user for.
class Reporter {
 public:
  Reporter(const TokenStream& stream, std::vector<Diagnostic>& diagnostics, std::vector<MissingOutline>& missing);

  /// True only the first time for this code and place, so that a loop need not format a message in every round. Always
  /// false while muted.
  bool isNew(DiagnosticCode code, TokenSpan span);
  /// The severity follows from the code.
  void report(DiagnosticCode code, TokenSpan span, std::string message);
  /// Reports that something at `span` may touch shared memory and is not analysed.
  void unsupported(TokenSpan span, std::string_view what);
  /// Reports that the access or array at `span` is not analysed, because a part of it depends on an unknown value.
  void dependsOnUnknown(ReasonId reason, TokenSpan span, UnknownPart part);
  /// Reports that an access or a barrier ran under the unknown condition at `span`.
  void assumed(ReasonId reason, TokenSpan span, AssumptionKind kind);
  /// Notes that the copy at `span` is costed without its global addresses.
  void estimated(TokenSpan span, ReasonId reason);
  /// Notes that an undeclared name was met. Unless an access turns out to depend on it, it gets only a note at the end.
  void undeclared(ReasonId reason);
  /// Gives the diagnostic that was just reported at `span` the repair that its message names.
  void offer(TokenSpan span, std::optional<Repair> repair);
  /// Suppresses that note for a name that another diagnostic has mentioned.
  void toldOf(std::string_view name) { toldOf_.emplace(name); }
  void askFor(MissingOutline missing);
  /// Adds the notes on undeclared names.
  void finish();

  /// The expression to show the user. Inside the prelude, which the user cannot see, that is the script's call into it.
  const Expr& visible(const Expr& expr) const { return *(libraryCall != nullptr ? libraryCall : &expr); }
  /// Whether something was reported as not analysed.
  bool hasSkippedCode() const {
    return std::ranges::count(diagnostics_, DiagnosticCode::Unsupported, &Diagnostic::code) > 0;
  }
  const TokenStream& stream() const { return stream_; }

  Reasons reasons;
  /// While a function of the prelude runs, the script's call of it. Otherwise null.
  const Expr* libraryCall = nullptr;
  /// Set while host code and settings are evaluated. Nothing is reported then.
  bool muted = false;
  /// Cleared once some access may be missing or miscounted.
  bool complete = true;
  UnreadHeaders unreadHeaders = UnreadHeaders::None;
  /// The first header of the user's own that was not found, with its quotes. It is empty if there is none.
  std::string lostHeader;

 private:
  void emit(Severity severity, DiagnosticCode code, TokenSpan span, std::string message);
  void askFor(const Reason& reason);
  void offerSpelling(TokenSpan span, const Reason& reason);
  std::string adviceOnUnreadCode();
  bool mayBeInHeader(const Reason& reason) const;

  const TokenStream& stream_;
  std::vector<Diagnostic>& diagnostics_;
  std::vector<MissingOutline>& missing_;
  std::set<std::tuple<DiagnosticCode, std::uint32_t, std::uint32_t>> seen_;
  std::vector<ReasonId> undeclared_;
  std::set<std::string> toldOf_;
  bool hasAdvised_ = false;
};

}  // namespace bankscope::script
