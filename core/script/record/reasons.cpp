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

std::string Reasons::hintFor(const Reason& reason) const {
  const std::optional<std::string> meant = likelyMeant(stream_, reason.span.begin);
  return meant ? fmt::format("; did you mean '{}'?", *meant) : "";
}

std::string Reasons::explanationOf(const Reason& reason) const {
  std::string subject = reason.subject.empty() ? stream_.textOf(reason.span) : reason.subject;
  const std::string hint = reason.isUndeclared() ? hintFor(reason) : "";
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
