#pragma once

#include <string>

#include "model/op.h"

namespace bankscope {

/// "Load4", "LdmatrixX4"
std::string instructionName(Op op, int bytes);

/// The CUDA source of a struct of that name, whose `issue` is the one PTX instruction that the probe issues too.
std::string instructionSource(Op op, int bytes);

}  // namespace bankscope
