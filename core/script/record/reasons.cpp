#include "script/record/reasons.h"

#include <fmt/format.h>

#include "script/preprocess/macros.h"
#include "script/syntax/typos.h"

namespace bankscope::script {

Reasons::Reasons(const TokenStream& stream) : stream_(stream), all_(untrackedReason + 1) {
  all_[untrackedReason] = {Cause::Untracked, "a value that is not followed, such as a half's"};
}

ReasonId Reasons::add(Reason reason) {
  all_.push_back(std::move(reason));
  return static_cast<ReasonId>(all_.size() - 1);
}

ReasonId Reasons::because(Cause cause, TokenSpan span, std::string_view subject) {
  ReasonId& id = ids_[(std::uint64_t{span.begin} << 28 | span.end) << 4 | static_cast<std::uint64_t>(cause)];
  if (id == 0) id = add({cause, std::string(subject), span});
  return id;
}

ReasonId Reasons::dataBehind(ReasonId pointer, TokenSpan span) {
  ReasonId& id = dataIds_[(std::uint64_t{span.begin} << 21 | span.end) << 22 ^ pointer];
  if (id != 0) return id;
  const Reason behind = all_[pointer];
  // The place of an element of an undeclared array has the reason for its data already.
  const bool namesBuffer = behind.cause == Cause::Pointer || behind.cause == Cause::UndeclaredName ||
                           (behind.cause == Cause::GlobalMemory && behind.span.begin == span.begin && !behind.element);
  return id = add({Cause::GlobalMemory, namesBuffer ? behind.subject : "", span, behind.element});
}

void Reasons::noteFit(ReasonId data, std::int64_t highest) {
  std::optional<std::int64_t>& fitting = all_[data].highestFitting;
  fitting = std::min(fitting.value_or(highest), highest);
}

std::string Reasons::hintFor(const Reason& reason) const {
  const std::optional<Repair> meant = likelyMeant(stream_, reason.span.begin);
  return meant ? fmt::format("; did you mean '{}'?", meant->right) : "";
}

std::string Reasons::explanationOf(const Reason& reason) const {
  std::string subject = reason.subject.empty() ? stream_.textOf(reason.span) : reason.subject;
  const std::string hint = reason.isUndeclared() ? hintFor(reason) : "";
  const auto undeclared = [&](std::string_view what, const std::string& cure) {
    return fmt::format("{}'{}', which is not declared{}", what, subject, hint.empty() ? cure : hint);
  };
  switch (reason.cause) {
    case Cause::Pointer:
      return fmt::format(
          "where the pointer '{0}' leads; give it data({0}, ...), or make it null with arg({0}, nullptr)", subject);
    case Cause::GlobalMemory:
      return fmt::format("'{}', which is read from global memory; {}", stream_.textOf(reason.span),
                         reason.subject.empty() ? "put a formula or a constant table in its place"
                                                : fmt::format("give its contents with data({}, ...)", subject));
    case Cause::Overwritten:
      return fmt::format("'{}', which the kernel may have overwritten with a value that is not known", subject);
    case Cause::PastData:
      return fmt::format("'{}', for which the data has no value", subject);
    case Cause::Order:
      return fmt::format("'{}', whose value is decided by the order in which threads run", subject);
    case Cause::Uninitialized:
      return fmt::format("'{}', which has not been given a value", subject);
    case Cause::Argument:
      return fmt::format("the argument '{0}'; give it a value with arg({0}, ...)", subject);
    case Cause::TemplateParameter:
      return fmt::format("the template parameter '{}'; give it with kernel({})", subject, kernelTemplate);
    case Cause::UndeclaredName:
      return undeclared("", fmt::format("; {}", adviceToDefine(subject)));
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

}  // namespace bankscope::script
