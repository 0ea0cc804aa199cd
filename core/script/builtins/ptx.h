#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "script/machine/machine.h"

namespace bankscope::script {

struct PtxInstruction {
  /// The predicate after `@`, such as `p` or `!p`. Empty if there is none.
  std::string guard;
  /// The opcode split at its dots: `ld.shared.u32` gives "ld", "shared" and "u32".
  std::vector<std::string> parts;
  /// Each keeps its brackets, as in "[%1 + 4]" or "{%0, %1}".
  std::vector<std::string> operands;

  bool has(std::string_view part) const;
};

/// Splits PTX into instructions. Comments, declarations and labels are left out.
std::vector<PtxInstruction> parsePtx(std::string_view text);

/// Runs inline PTX. `registers` are its operands %0, %1 and so on. Inputs are read from there and outputs written
/// there.
void runPtx(Machine& machine, std::span<const PtxInstruction> code, std::span<Value> registers, const Expr& at);

}  // namespace bankscope::script
