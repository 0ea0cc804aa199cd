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

std::string withoutComments(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const std::string_view closer = text.starts_with("//") ? "\n" : "*/";
    if (text.starts_with("//") || text.starts_with("/*")) {
      text.remove_prefix(std::min(text.find(closer, 2), text.size() - closer.size()) + closer.size());
      kept += ' ';
    } else {
      kept += text.front();
      text.remove_prefix(1);
    }
  }
  return kept;
}

/// The statement without the braces and labels that stand before it.
std::string_view bare(std::string_view statement) {
  while (true) {
    statement = after(statement, " \t\r\n{}");
    // An opcode has a dot before any colon, as in `ld.shared::cta`.
    const std::size_t end = statement.find_first_of(" \t\r\n.:");
    if (end == std::string_view::npos || statement[end] != ':') return statement;
    statement.remove_prefix(end + 1);
  }
}

std::vector<std::string> operandsIn(std::string_view text) {
  std::vector<std::string> operands;
  for (text = trimmed(text); !text.empty(); text = after(text, " \t\r\n,")) {
    const std::size_t close = text.starts_with('{') || text.starts_with('[') ? text.find_first_of("}]") : 0;
    const std::string_view operand = text.substr(0, text.find(',', close));
    operands.emplace_back(trimmed(operand));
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
  const std::string kept = withoutComments(text);
  std::vector<PtxInstruction> code;
  for (text = kept; !text.empty(); text = after(text, "; \t\r\n")) {
    std::string_view statement = trimmed(bare(takeUntil(text, ";")));
    // This is the one directive that leads to accesses: it lets ptxas spill registers to shared memory.
    if (statement.starts_with(".pragma") && statement.find("enable_smem_spilling") != std::string_view::npos)
      code.push_back({.parts = {"pragma", "shared", "enable_smem_spilling"}});
    if (statement.empty() || statement.starts_with('.')) continue;
    PtxInstruction& instruction = code.emplace_back();
    if (statement.starts_with('@')) {
      instruction.guard = takeUntil(statement, blanks).substr(1);
      statement = trimmed(statement);
    }
    std::string_view opcode = takeUntil(statement, " \t\r\n{[%");
    do {
      instruction.parts.emplace_back(takeUntil(opcode, "."));
      opcode = after(opcode, ".");
    } while (!opcode.empty());
    instruction.operands = operandsIn(statement);
  }
  return code;
}

}  // namespace bankscope::script
