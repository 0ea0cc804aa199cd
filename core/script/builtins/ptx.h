#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "script/machine/machine.h"

namespace bankscope::script {

struct PtxInstruction {
  /// `p` or `!p`, after `@`.
  std::string_view guard;
  /// The opcode's pieces between dots.
  std::vector<std::string_view> parts;
  /// With their brackets.
  std::vector<std::string_view> operands;

  bool has(std::string_view part) const;
};

/// They point into `text`. Declarations and labels are left out.
std::vector<PtxInstruction> parsePtx(std::string_view text);

/// Runs inline PTX. `registers` are its operands %0, %1 and on: inputs hold values, and outputs get them.
void runPtx(Machine& machine, std::span<const PtxInstruction> code, std::span<Value> registers, const Expr& at);

}  // namespace bankscope::script
