#pragma once

#include <span>

#include "script/builtins/ptx_parser.h"
#include "script/machine/machine.h"

namespace bankscope::script {

/// Runs inline PTX. `registers` are its operands %0, %1 and on: inputs hold values, and outputs get them.
void runPtx(Machine& machine, std::span<const PtxInstruction> code, std::span<Value> registers, const Expr& at);

}  // namespace bankscope::script
