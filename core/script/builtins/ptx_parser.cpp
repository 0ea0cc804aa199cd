#include <algorithm>

#include "script/builtins/ptx.h"
#include "trace/text.h"

namespace bankscope::script {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::string_view after(std::string_view text, std::string_view padding) {
  return text.substr(std::min(text.find_first_not_of(padding), text.size()));
}

/// Removes and returns the start of `text`, up to the first of the characters in `ends`.
std::string_view takeUntil(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(taken.size());
  return taken;
}

/// The statement without the braces, labels and comments that stand before it.
std::string_view bare(std::string_view statement) {
  while (true) {
    statement = after(statement, " \t\r\n{}");
    std::string_view rest = statement;
    const std::string_view word = takeUntil(rest, statement.starts_with("//") ? "\n" : blanks);
    if (!word.starts_with("//") && !word.ends_with(':')) return statement;
    statement = rest;
  }
}

std::vector<std::string_view> operandsIn(std::string_view text) {
  std::vector<std::string_view> operands;
  for (text = trimmed(text); !text.empty(); text = after(text, " \t\r\n,")) {
    const std::size_t close = text.starts_with('{') || text.starts_with('[') ? text.find_first_of("}]") : 0;
    const std::string_view operand = text.substr(0, text.find(',', close));
    operands.push_back(trimmed(operand));
    text.remove_prefix(operand.size());
  }
  return operands;
}

}  // namespace

bool PtxInstruction::has(std::string_view part) const {
  // A suffix is ignored, so `.shared::cta` counts as `.shared`.
  return std::ranges::any_of(parts, [&](std::string_view each) { return each.substr(0, each.find("::")) == part; });
}

std::vector<PtxInstruction> parsePtx(std::string_view text) {
  std::vector<PtxInstruction> code;
  for (; !text.empty(); text = after(text, "; \t\r\n")) {
    std::string_view statement = trimmed(bare(takeUntil(text, ";")));
    if (statement.empty() || statement.starts_with('.')) continue;
    PtxInstruction& instruction = code.emplace_back();
    if (statement.starts_with('@')) {
      instruction.guard = takeUntil(statement, blanks).substr(1);
      statement = trimmed(statement);
    }
    std::string_view opcode = takeUntil(statement, " \t\r\n{[%");
    do {
      instruction.parts.push_back(takeUntil(opcode, "."));
      opcode = after(opcode, ".");
    } while (!opcode.empty());
    instruction.operands = operandsIn(statement);
  }
  return code;
}

}  // namespace bankscope::script
