#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// Whether what a block does in shared memory or at a barrier may depend on `variable`, which is "blockIdx" or
/// "gridDim". It is false only where that plainly bears on nothing but global memory, as it does in most kernels that
/// have no bounds to check. `kernel` is null for a fragment.
bool mayDependOn(const Parsed& parsed, const Function* kernel, std::string_view variable);

}  // namespace bankscope::script
