#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "script/preprocess/includes.h"
#include "script/preprocess/macros.h"

namespace bankscope::script {

/// Names that conditions take for macros with these values, as if a missing header had defined them. In the code
/// itself they stay undeclared, and so unknown.
using SupposedMacros = std::map<std::string, std::int64_t, std::less<>>;

/// Whether this name asks what the compiler supports, as `__has_builtin` does.
bool asksCompiler(std::string_view name);

/// The condition of an `#if` or `#elif`, with its macros expanded.
class Condition {
 public:
  using HeaderTest = std::function<bool(const HeaderName&)>;

  Condition(std::span<const Token> tokens, Macros& macros, const HeaderTest& exists);

  /// Returns none if it is not an integer expression.
  std::optional<bool> holds(const SupposedMacros& supposed) const;
  /// The names in it that are no macros, each once. They count as 0 unless they are supposed to be something else.
  std::vector<std::string_view> undefinedNames() const;
  /// Searches for values of `names` under which the condition has the other outcome than under `supposed`.
  std::optional<SupposedMacros> overturnedBy(std::span<const std::string_view> names, SupposedMacros supposed) const;

 private:
  std::vector<std::int64_t> valuesWorthTrying(std::size_t names) const;

  Macros& macros_;
  std::vector<Token> tokens_;
};

}  // namespace bankscope::script
