#pragma once

#include <span>
#include <vector>

#include "script/lex/token.h"

namespace bankscope::script {

/// Tracks the state that `#pragma pack` lines set.
class Packing {
 public:
  /// The largest alignment that is allowed now, or 0 if there is no limit.
  std::uint8_t current() const { return stack_.back(); }
  /// Applies `(n)`, `()`, `(push)`, `(push, n)` or `(pop)`. For anything else it changes nothing and returns false.
  bool follow(std::span<const Token> arguments);

 private:
  /// This is never empty, and its last entry is in force.
  std::vector<std::uint8_t> stack_{0};
};

enum class PragmaEffect : std::uint8_t {
  /// It is known to change no access, as those about warnings are.
  None,
  /// It may change a layout, a value or the meaning of a name.
  MayChangeResults,
  /// nvcc does not know it either, and ignores it.
  Unknown,
};

/// Judges a pragma that the preprocessor does not carry out. `words` are the tokens after `#pragma`, at least one.
PragmaEffect effectOfPragma(std::span<const Token> words);

}  // namespace bankscope::script
