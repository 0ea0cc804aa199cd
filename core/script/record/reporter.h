#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "script/outline.h"
#include "script/syntax/ast.h"
#include "script/types/type.h"

namespace bankscope::script {

enum class Cause : std::uint8_t {
  /// An error that has been reported.
  Fault,
  /// Something whose value is never followed. The subject says what.
  Untracked,
  GlobalMemory,
  Uninitialized,
  Argument,
  TemplateParameter,
  UndeclaredName,
  UndeclaredType,
  UndeclaredFunction,
  /// A name from a library's namespace, or from a statement that was skipped.
  Library,
};

struct Reason {
  Cause cause = Cause::Fault;
  std::string subject;
  TokenSpan span;
};

/// Collects diagnostics, each once, and knows why values are unknown and what would cure that.
class Reporter {
 public:
  static constexpr ReasonId fault = 1;
  static constexpr ReasonId untracked = 2;

  Reporter(const TokenStream& stream, std::vector<Diagnostic>& diagnostics, std::vector<MissingOutline>& missing);

  /// The same for the same cause and place. With no `subject`, that is the text there.
  ReasonId because(Cause cause, TokenSpan span, std::string_view subject = {});
  /// A new one, even where another has that cause and place.
  ReasonId add(Reason reason);
  const Reason& reasonOf(ReasonId id) const { return reasons_[id]; }

  /// True the first time only, so that a message need not be made twice. False while muted.
  bool isNew(DiagnosticCode code, TokenSpan span);
  /// Takes the severity that the code has.
  void report(DiagnosticCode code, TokenSpan span, std::string message);
  /// Something at `span` that may touch shared memory is not analysed.
  void unsupported(TokenSpan span, std::string_view what);
  /// `what` is not analysed for want of a value: "'tile[i]'", with the `part` "address".
  void needs(ReasonId reason, TokenSpan span, std::string_view part);
  /// Sites ran under the condition at `span`, which is unknown.
  void assumed(ReasonId reason, TokenSpan span, bool isLoop);
  /// An undeclared name was met. It becomes a note unless something needs it.
  void undeclared(ReasonId reason);
  void askFor(MissingOutline missing);
  /// Adds the notes on undeclared names.
  void finish();

  /// Inside the library's own code, the script's call of it.
  const Expr& visible(const Expr& expr) const { return *(libraryCall != nullptr ? libraryCall : &expr); }
  const TokenStream& stream() const { return stream_; }

  const Expr* libraryCall = nullptr;
  /// While host code and settings are evaluated.
  bool muted = false;
  bool complete = true;
  /// For the cure of a missing template argument: "reduce<T, N>".
  std::string kernelTemplate;
  /// Added to errors that a wrong guess at the block's shape would explain.
  std::string blockCaveat;

 private:
  void emit(Severity severity, DiagnosticCode code, TokenSpan span, std::string message);
  std::string explanationOf(const Reason& reason) const;
  std::string hintFor(const Reason& reason) const;
  void askFor(const Reason& reason);

  const TokenStream& stream_;
  std::vector<Diagnostic>& diagnostics_;
  std::vector<MissingOutline>& missing_;
  std::vector<Reason> reasons_;
  std::unordered_map<std::uint64_t, ReasonId> reasonIds_;
  std::set<std::tuple<DiagnosticCode, std::uint32_t, std::uint32_t>> seen_;
  std::vector<ReasonId> undeclared_;
  std::set<std::string> neededNames_;
};

}  // namespace bankscope::script
