#pragma once

#include <span>
#include <vector>

#include "script/lex/token.h"

namespace bankscope::script {

/// What the `#pragma pack` lines so far have set.
class Packing {
 public:
  /// As in `Token::packing`.
  std::uint8_t current() const { return stack_.back(); }
  /// Takes `(n)`, `()`, `(push)`, `(push, n)` or `(pop)`. False for anything else, which changes nothing.
  bool follow(std::span<const Token> arguments);

 private:
  /// Never empty.
  std::vector<std::uint8_t> stack_{0};
};

}  // namespace bankscope::script
