#pragma once

#include <string>

#include "model/op.h"

namespace bankscope {

/// Returns the lowest -arch that has the instruction, such as 90 for sm_90, or 0 if every one has it.
int targetNeededBy(Op op, int bytes);

/// "Load4", "LdmatrixX4"
std::string instructionName(Op op, int bytes);

/// Returns the CUDA source of the struct that `instructionName` names. Its `issue` is the same PTX instruction that the
/// probe issues.
std::string instructionSource(Op op, int bytes);

}  // namespace bankscope
