#pragma once

#include <string>

#include "model/op.h"

namespace bankscope {

/// The least -arch that has the instruction: 90 for sm_90, and 0 if every one does.
int targetNeededBy(Op op, int bytes);

/// "Load4", "LdmatrixX4"
std::string instructionName(Op op, int bytes);

/// The CUDA source of a struct of that name, whose `issue` is the one PTX instruction that the probe issues too.
std::string instructionSource(Op op, int bytes);

}  // namespace bankscope
