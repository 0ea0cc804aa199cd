#include "script/preprocess/packing.h"

#include <bit>

#include "script/lex/literals.h"

namespace bankscope::script {

bool Packing::follow(std::span<const Token> arguments) {
  if (arguments.size() < 2 || !arguments.front().is("(") || !arguments.back().is(")")) return false;
  std::span<const Token> inside = arguments.subspan(1, arguments.size() - 2);
  if (inside.size() == 1 && inside.front().is("pop")) {
    if (stack_.size() > 1) stack_.pop_back();
    return true;
  }
  const bool pushes = !inside.empty() && inside.front().is("push");
  if (pushes) inside = inside.subspan(inside.size() > 1 ? 2 : 1);
  std::uint8_t bytes = pushes ? current() : 0;
  if (!inside.empty()) {
    const std::uint64_t given = numberSpelled(inside.front().text).value_or(NumberLiteral{}).integer;
    if (inside.size() > 1 || !std::has_single_bit(given) || given > 16) return false;
    bytes = static_cast<std::uint8_t>(given);
  }
  if (!pushes) stack_.pop_back();
  stack_.push_back(bytes);
  return true;
}

}  // namespace bankscope::script
