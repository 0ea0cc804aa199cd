#pragma once

#include <set>

#include "script/preprocess/preprocessor.h"

namespace bankscope::script {

/// Keeps track of the headers that are not read, and finds each `#if` that one of them could turn the other way. It
/// fills `Preprocessed::unreadHeaders` and `Preprocessed::openConditions`.
class OpenConditions {
 public:
  OpenConditions(Preprocessed& result, Macros& macros, const SupposedMacros& supposed)
      : result_(result), macros_(macros), supposed_(supposed) {}

  void noteUnread(const HeaderName& header);
  /// Call this at an `#undef`, which settles the name until the next unknown header.
  void noteUndefined(std::string_view name) { undefined_.insert(name); }

  /// The names in a condition that a missing header may define, or that only the compiler can answer. `written` is the
  /// rest of the line after the directive's name, and `following` the rest of the file.
  std::vector<std::string_view> openNamesIn(const Condition& condition, const Token& directive,
                                            std::span<const Token> written, std::span<const Token> following);
  /// Evaluates a condition with what is supposed of its `open` names, and records it if other values would turn it.
  /// Returns none if it is not an integer expression.
  std::optional<bool> decide(const Condition& condition, std::span<const std::string_view> open,
                             std::span<const Token> written);

 private:
  const HeaderName* missingHeaderFor(std::string_view name) const;
  void add(SourceRange range, SupposedMacros turnedBy);

  Preprocessed& result_;
  Macros& macros_;
  const SupposedMacros& supposed_;
  /// The names that the script has undefined since the last unknown header that was not read.
  std::set<std::string_view> undefined_;
};

}  // namespace bankscope::script
