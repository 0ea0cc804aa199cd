#pragma once

#include "cli/flags.h"
#include "toolchain/options.h"

namespace bankscope::cli {

inline constexpr const char* toolchainGroup = "Machine code";

/// Declares the flags that a file of machine code may need: where the tools are, and how long they may take.
void declareToolFlags(Flags& flags, toolchain::Options& options);

/// Declares the flags that only nvcc needs.
void declareNvccFlags(Flags& flags, toolchain::Options& options);

}  // namespace bankscope::cli
