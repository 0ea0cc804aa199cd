#include "script/record/reporter.h"

#include <algorithm>

#include <fmt/format.h>

#include "script/record/slips.h"

namespace bankscope::script {
namespace {

constexpr std::size_t mostDiagnostics = 500;
constexpr std::size_t mostUndeclaredNotes = 50;

Severity severityOf(DiagnosticCode code) {
  if (code <= DiagnosticCode::Assumed) return Severity::Note;
  return code >= DiagnosticCode::WarpRace && code <= DiagnosticCode::NoSharedAccess ? Severity::Warning
                                                                                    : Severity::Error;
}

bool isUndeclared(Cause cause) { return cause >= Cause::UndeclaredName && cause <= Cause::UndeclaredFunction; }

}  // namespace

Reporter::Reporter(const TokenStream& stream, std::vector<Diagnostic>& diagnostics,
                   std::vector<MissingOutline>& missing)
    : stream_(stream),
      diagnostics_(diagnostics),
      missing_(missing),
      reasons_{{}, {Cause::Fault}, {Cause::Untracked, "a value that is not followed, such as a half's"}} {}

ReasonId Reporter::add(Reason reason) {
  reasons_.push_back(std::move(reason));
  return static_cast<ReasonId>(reasons_.size() - 1);
}

ReasonId Reporter::because(Cause cause, TokenSpan span, std::string_view subject) {
  ReasonId& id = reasonIds_[(std::uint64_t{span.begin} << 28 | span.end) << 4 | static_cast<std::uint64_t>(cause)];
  if (id == 0) id = add({cause, std::string(subject), span});
  return id;
}

bool Reporter::isNew(DiagnosticCode code, TokenSpan span) {
  return !muted && seen_.emplace(code, span.begin, span.end).second;
}

void Reporter::emit(Severity severity, DiagnosticCode code, TokenSpan span, std::string message) {
  const auto sameKind = [&](const Diagnostic& other) { return other.code == code && other.severity == severity; };
  if (muted || (diagnostics_.size() >= mostDiagnostics && std::ranges::any_of(diagnostics_, sameKind))) return;
  Diagnostic diagnostic{severity, code, std::move(message), stream_.rangeOf(span)};
  if (std::ranges::find(diagnostics_, diagnostic) == diagnostics_.end()) diagnostics_.push_back(std::move(diagnostic));
}

void Reporter::report(DiagnosticCode code, TokenSpan span, std::string message) {
  // Out of bounds in a block of a guessed shape says more about the guess than about the kernel.
  if (code == DiagnosticCode::OutOfBounds && !blockCaveat.empty() && message.ends_with(blockCaveat)) {
    code = DiagnosticCode::Assumed;
    complete = false;
  }
  emit(severityOf(code), code, span, std::move(message));
}

void Reporter::unsupported(TokenSpan span, std::string_view what) {
  if (!isNew(DiagnosticCode::Unsupported, span)) return;
  complete = false;
  report(DiagnosticCode::Unsupported, span, fmt::format("not analysed: {}", what));
}

std::string Reporter::hintFor(const Reason& reason) const {
  const std::optional<std::string> meant = likelyMeant(stream_, reason.span.begin);
  return meant ? fmt::format("; did you mean '{}'?", *meant) : "";
}

std::string Reporter::explanationOf(const Reason& reason) const {
  std::string subject = reason.subject.empty() ? stream_.textOf(reason.span) : reason.subject;
  const std::string hint = isUndeclared(reason.cause) ? hintFor(reason) : "";
  const auto undeclared = [&](std::string_view what, const std::string& cure) {
    return fmt::format("{}'{}', which is not declared{}", what, subject, hint.empty() ? cure : hint);
  };
  switch (reason.cause) {
    case Cause::GlobalMemory:
      return fmt::format("'{}', which is read from global memory; put a formula or a constant table in its place",
                         subject);
    case Cause::Uninitialized:
      return fmt::format("'{}', which has not been given a value", subject);
    case Cause::Argument:
      return fmt::format("the argument '{0}'; give it a value with arg({0}, ...)", subject);
    case Cause::TemplateParameter:
      return fmt::format("the template parameter '{}'; give it with kernel({})", subject, kernelTemplate);
    case Cause::UndeclaredName:
      return undeclared("", fmt::format("; define it, or pass -D {}=...", subject));
    case Cause::UndeclaredType:
      return undeclared("the type ", "; paste its definition above");
    case Cause::UndeclaredFunction:
      return undeclared("the function ", "; paste its definition above");
    case Cause::Library:
      return fmt::format("'{}', whose definition could not be read", subject);
    default:
      return subject;
  }
}

void Reporter::needs(ReasonId reason, TokenSpan span, std::string_view part) {
  const Reason& why = reasons_[reason];
  if (!isNew(DiagnosticCode::UnknownValue, span)) return;
  complete = false;
  if (why.cause == Cause::Fault) return;
  askFor(why);
  const std::string message =
      fmt::format("'{}' is not analysed: its {} depends on {}", stream_.textOf(span), part, explanationOf(why));
  const bool isSize = part == "size";
  if (isUndeclared(why.cause) || (isSize && why.cause == Cause::TemplateParameter)) {
    if (neededNames_.insert(why.subject).second) report(DiagnosticCode::Undeclared, why.span, message);
  } else {
    report(isSize ? DiagnosticCode::Unsupported : DiagnosticCode::UnknownValue, span, message);
  }
}

void Reporter::assumed(ReasonId reason, TokenSpan span, bool isLoop) {
  const Reason& why = reasons_[reason];
  if (!isNew(DiagnosticCode::Assumed, span)) return;
  complete = false;
  if (why.cause == Cause::Fault) return;
  askFor(why);
  report(DiagnosticCode::Assumed, span,
         fmt::format("{}: '{}' depends on {}",
                     isLoop ? "this loop is assumed to run once" : "every thread is assumed to reach what this guards",
                     stream_.textOf(span), explanationOf(why)));
}

void Reporter::undeclared(ReasonId reason) {
  const auto sameName = [&](ReasonId other) {
    return other == reason || reasons_[other].subject == reasons_[reason].subject;
  };
  if (muted || undeclared_.size() >= mostUndeclaredNotes || !isUndeclared(reasons_[reason].cause)) return;
  if (std::ranges::none_of(undeclared_, sameName)) undeclared_.push_back(reason);
}

void Reporter::askFor(MissingOutline missing) {
  const auto same = [&](const MissingOutline& other) {
    return other.kind == missing.kind && other.name == missing.name;
  };
  if (missing.use.file >= builtinFile) missing.use = {};
  if (missing_.size() < mostUndeclaredNotes && std::ranges::none_of(missing_, same))
    missing_.push_back(std::move(missing));
}

void Reporter::askFor(const Reason& reason) {
  using Kind = MissingOutline::Kind;
  const SourceRange use = stream_.rangeOf(reason.span);
  const bool isPlainName = reason.span.end == reason.span.begin + 1 && !stream_.tokens[reason.span.end].is(".");
  if (reason.cause == Cause::Argument) askFor({Kind::Argument, reason.subject, use});
  if (reason.cause == Cause::TemplateParameter) askFor({Kind::TemplateArguments, kernelTemplate, use});
  if (reason.cause == Cause::UndeclaredType) askFor({Kind::Constant, reason.subject, use});
  if (reason.cause == Cause::UndeclaredName && isPlainName) askFor({Kind::Constant, reason.subject, use});
}

void Reporter::finish() {
  for (const ReasonId id : undeclared_) {
    const Reason& reason = reasons_[id];
    if (neededNames_.contains(reason.subject)) continue;
    std::string_view taken = "its value is unknown";
    if (stream_.tokens[reason.span.end].is("[")) taken = "it is taken for global memory";
    if (reason.cause == Cause::UndeclaredType) taken = "the values of this type are unknown";
    if (reason.cause == Cause::UndeclaredFunction) taken = "it is taken for a function that leaves shared memory alone";
    emit(Severity::Note, DiagnosticCode::Undeclared, reason.span,
         fmt::format("'{}' is not declared, so {}{}", reason.subject, taken, hintFor(reason)));
  }
}

}  // namespace bankscope::script
