#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "script/preprocess/token_stream.h"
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

  bool isUndeclared() const { return cause >= Cause::UndeclaredName && cause <= Cause::UndeclaredFunction; }
};

/// Why the values of a run are unknown, and what would cure that.
class Reasons {
 public:
  explicit Reasons(const TokenStream& stream);

  /// The same for the same cause and place. With no `subject`, that is the text there.
  ReasonId because(Cause cause, TokenSpan span, std::string_view subject = {});
  /// A new one, even where another has that cause and place.
  ReasonId add(Reason reason);
  const Reason& operator[](ReasonId id) const { return all_[id]; }

  /// What completes "depends on", with the cure.
  std::string explanationOf(const Reason& reason) const;
  /// "; did you mean 'right'?" for an undeclared name that is close to another; otherwise empty.
  std::string hintFor(const Reason& reason) const;

  /// For the cure of a missing template argument: "reduce<T, N>".
  std::string kernelTemplate;

 private:
  const TokenStream& stream_;
  std::vector<Reason> all_;
  std::unordered_map<std::uint64_t, ReasonId> ids_;
};

}  // namespace bankscope::script
