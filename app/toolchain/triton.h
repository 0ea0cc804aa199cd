#pragma once

#include <filesystem>

#include "toolchain/failure.h"

namespace bankscope::toolchain {

/// Triton keeps NAME.json beside NAME.cubin and NAME.ptx. If there is such a file for this kernel, this takes the block
/// and the dynamic bytes from it.
Result<void> takeTritonLaunch(const std::filesystem::path& file, MachineCode& code);

}  // namespace bankscope::toolchain
