#include "script/record/reporter.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "script/syntax/typos.h"
#include "script/syntax/words.h"
#include "script/unseen/library_names.h"

namespace bankscope::script {
namespace {

constexpr std::size_t mostDiagnostics = 500;
constexpr std::size_t mostUndeclaredNotes = 50;
constexpr std::size_t mostQuestions = 50;

Severity severityOf(DiagnosticCode code) {
  if (code == DiagnosticCode::UnknownValue || code == DiagnosticCode::Assumed || code == DiagnosticCode::RacesUnchecked)
    return Severity::Note;
  return code >= DiagnosticCode::MayOverrun && code < DiagnosticCode::OutOfBounds ? Severity::Warning : Severity::Error;
}

std::string_view wordFor(UnknownPart part) {
  constexpr std::array words{"address", "width", "size", "function"};
  return words[static_cast<std::size_t>(part)];
}

std::string_view clauseFor(AssumptionKind kind) {
  constexpr std::array clauses{"every thread is assumed to reach what this guards", "this loop is assumed to run once",
                               "every thread is assumed to reach the barrier that this guards"};
  return clauses[static_cast<std::size_t>(kind)];
}

}  // namespace

Reporter::Reporter(const TokenStream& stream, std::vector<Diagnostic>& diagnostics,
                   std::vector<MissingOutline>& missing)
    : reasons(stream), stream_(stream), diagnostics_(diagnostics), missing_(missing) {}

bool Reporter::isNew(DiagnosticCode code, TokenSpan span) {
  return !muted && seen_.emplace(code, span.begin, span.end).second;
}

void Reporter::emit(Severity severity, DiagnosticCode code, TokenSpan span, std::string message) {
  const auto sameKind = [&](const Diagnostic& other) { return other.code == code && other.severity == severity; };
  if (muted || (diagnostics_.size() >= mostDiagnostics && std::ranges::any_of(diagnostics_, sameKind))) return;
  Diagnostic diagnostic{severity, code, std::move(message), locationOf(stream_.rangeOf(span))};
  const auto same = [&](const Diagnostic& other) {
    return sameKind(other) && other.location == diagnostic.location && other.message == diagnostic.message;
  };
  if (std::ranges::none_of(diagnostics_, same)) diagnostics_.push_back(std::move(diagnostic));
}

void Reporter::offer(TokenSpan span, std::optional<Repair> repair) {
  if (!muted && !diagnostics_.empty() && diagnostics_.back().location == locationOf(stream_.rangeOf(span)))
    diagnostics_.back().repair = std::move(repair);
}

void Reporter::offerSpelling(TokenSpan span, const Reason& reason) {
  if (reason.isUndeclared()) offer(span, likelyMeant(stream_, reason.span.begin));
}

void Reporter::report(DiagnosticCode code, TokenSpan span, std::string message) {
  emit(severityOf(code), code, span, std::move(message));
}

void Reporter::unsupported(TokenSpan span, std::string_view what) {
  if (!isNew(DiagnosticCode::Unsupported, span)) return;
  complete = false;
  // Code that is left out cannot be compiled either.
  const std::string advice = stream_.tokens[span.begin].isEllipsis() ? "" : adviceOnUnreadCode();
  report(DiagnosticCode::Unsupported, span, fmt::format("not analysed: {}{}", what, advice));
}

/// Only the first message gives this advice.
std::string Reporter::adviceOnUnreadCode() {
  if (std::exchange(hasAdvised_, true)) return "";
  if (lostHeader.empty()) return "; --compile counts the machine code instead";
  return fmt::format("; {} was not found, so give its folder with -I, and then --compile can count what is left",
                     lostHeader);
}

/// Whether an undeclared name may be declared where we do not read, so that nvcc would compile the script.
bool Reporter::mayBeInHeader(const Reason& reason) const {
  if (!reason.isUndeclared()) return false;
  const bool isCallOrType = reason.cause != Cause::UndeclaredName;
  return unreadHeaders == UnreadHeaders::Any || (unreadHeaders == UnreadHeaders::OfCompiler && isCallOrType) ||
         isStandardName(reason.subject);
}

void Reporter::dependsOnUnknown(ReasonId reason, TokenSpan span, UnknownPart part) {
  const Reason& why = reasons[reason];
  if (!isNew(DiagnosticCode::UnknownValue, span)) return;
  complete = false;
  if (why.cause == Cause::Fault) return;
  askFor(why);
  const std::string message = fmt::format("'{}' is not analysed: its {} depends on {}", stream_.textOf(span),
                                          wordFor(part), reasons.explanationOf(why));
  const bool isSize = part == UnknownPart::Size;
  const bool isUnread = why.cause == Cause::Library || why.cause == Cause::Unmodelled || mayBeInHeader(why);
  if (!isUnread && (why.isUndeclared() || (isSize && why.cause == Cause::TemplateParameter))) {
    if (!toldOf_.insert(why.subject).second) return;
    report(DiagnosticCode::Undeclared, why.span, message);
    offerSpelling(why.span, why);
    return;
  }
  if (why.isUndeclared()) toldOf(why.subject);
  std::string advice = isUnread ? adviceOnUnreadCode() : "";
  if (message.ends_with('?') && !advice.empty()) advice.replace(0, 1, " Otherwise,");
  report(isSize ? DiagnosticCode::Unsupported : DiagnosticCode::UnknownValue, span, message + advice);
  offerSpelling(span, why);
}

void Reporter::assumed(ReasonId reason, TokenSpan span, AssumptionKind kind) {
  const Reason& why = reasons[reason];
  // An assumed barrier changes no count, so the report stays complete.
  if (!muted && kind != AssumptionKind::BarrierReached) complete = false;
  if (!isNew(DiagnosticCode::Assumed, span)) return;
  if (why.cause == Cause::Fault) return;
  askFor(why);
  report(DiagnosticCode::Assumed, span,
         fmt::format("{}: '{}' depends on {}", clauseFor(kind), stream_.textOf(span), reasons.explanationOf(why)));
  offerSpelling(span, why);
}

void Reporter::estimated(TokenSpan span, ReasonId reason) {
  if (!isNew(DiagnosticCode::NotCosted, span) || reasons[reason].cause == Cause::Fault) return;
  askFor(reasons[reason]);
  emit(Severity::Note, DiagnosticCode::Assumed, span,
       fmt::format("the cost of this copy is an estimate, since its global address depends on {}",
                   reasons.explanationOf(reasons[reason])));
  offerSpelling(span, reasons[reason]);
}

void Reporter::undeclared(ReasonId reason) {
  const auto sameName = [&](ReasonId other) {
    return other == reason || reasons[other].subject == reasons[reason].subject;
  };
  if (muted || undeclared_.size() >= mostUndeclaredNotes || !reasons[reason].isUndeclared()) return;
  if (std::ranges::none_of(undeclared_, sameName)) undeclared_.push_back(reason);
}

void Reporter::askFor(MissingOutline missing) {
  const auto same = [&](const MissingOutline& other) {
    return other.kind == missing.kind && other.name == missing.name;
  };
  missing.use = inFiles(missing.use);
  if (missing_.size() < mostQuestions && std::ranges::none_of(missing_, same)) missing_.push_back(std::move(missing));
}

void Reporter::askFor(const Reason& reason) {
  using Kind = MissingOutline::Kind;
  const SourceRange use = stream_.rangeOf(reason.span);
  const bool isPlainName = reason.span.end == reason.span.begin + 1 && !stream_.tokens[reason.span.end].is(".");
  if (reason.cause == Cause::Argument) askFor({Kind::Argument, reason.subject, use});
  if (reason.cause == Cause::Pointer || (reason.cause == Cause::GlobalMemory && !reason.subject.empty()))
    askFor(missingData(reason.subject, use, reason.element, reason.highestFitting, reason.cause == Cause::Pointer));
  if (reason.cause == Cause::TemplateParameter) askFor({Kind::TemplateArguments, reasons.kernelTemplate, use});
  if (reason.cause == Cause::UndeclaredType) askFor({Kind::Constant, reason.subject, use});
  if (reason.cause == Cause::UndeclaredName && isPlainName) askFor({Kind::Constant, reason.subject, use});
}

void Reporter::finish() {
  for (const ReasonId id : undeclared_) {
    const Reason& reason = reasons[id];
    if (toldOf_.contains(reason.subject)) continue;
    std::string_view taken = "its value is unknown";
    if (stream_.tokens[reason.span.end].is("[")) taken = "it is taken for global memory";
    if (stream_.tokens[reason.span.end].is("[") && suggestsSharedMemory(reason.subject)) {
      taken = "it is not analysed, though its name suggests shared memory";
      complete = false;
    }
    if (reason.cause == Cause::UndeclaredType) taken = "the values of this type are unknown";
    if (reason.cause == Cause::UndeclaredFunction) taken = "it is taken for a function that leaves shared memory alone";
    emit(Severity::Note, DiagnosticCode::Undeclared, reason.span,
         fmt::format("'{}' is not declared, so {}{}", reason.subject, taken, reasons.hintFor(reason)));
    offerSpelling(reason.span, reason);
  }
}

}  // namespace bankscope::script
