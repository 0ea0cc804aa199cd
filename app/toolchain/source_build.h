#pragma once

#include "toolchain/nvcc.h"

namespace bankscope::toolchain {

/// Builds the script, finds the kernel that it means in the cubin, and disassembles that. `job` has all but its
/// instance. Where the source reader's outline lacks kernels or template arguments, this adds to it.
Result<MachineCode> machineCodeOf(const Toolkit& toolkit, NvccJob job, Handover& handover);

}  // namespace bankscope::toolchain
