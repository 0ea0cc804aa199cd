#pragma once

#include "script/setup/parsed.h"

namespace bankscope::script {

/// Whether another block of the grid may do something else in shared memory or at a barrier. It is false only where
/// `blockIdx` plainly bears on nothing but global memory, as it does in most kernels that have no bounds to check.
/// `kernel` is null for a fragment.
bool blocksMayDiffer(const Parsed& parsed, const Function* kernel);

}  // namespace bankscope::script
