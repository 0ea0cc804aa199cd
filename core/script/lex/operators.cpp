#include "script/lex/operators.h"

#include <algorithm>
#include <array>

namespace bankscope::script {
namespace {

constexpr std::array<std::string_view, 18> spellings{"*",  "/",  "%",  "+",  "-", "<<", ">>", "<",  ">",
                                                     "<=", ">=", "==", "!=", "&", "^",  "|",  "&&", "||"};
constexpr std::array<int, spellings.size()> precedences{10, 10, 10, 9, 9, 8, 8, 7, 7, 7, 7, 6, 6, 5, 4, 3, 2, 1};

}  // namespace

std::optional<Operator> binaryOperatorSpelled(std::string_view text) {
  const auto* found = std::ranges::find(spellings, text);
  if (found == spellings.end()) return std::nullopt;
  return static_cast<Operator>(found - spellings.begin());
}

std::string_view spellingOf(Operator op) { return op == Operator::None ? "" : spellings[static_cast<std::size_t>(op)]; }

int precedenceOf(Operator op) { return precedences[static_cast<std::size_t>(op)]; }

}  // namespace bankscope::script
