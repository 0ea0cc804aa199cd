#pragma once

#include "explore/fix/machine_layouts.h"

namespace bankscope::fixing {

/// Compiles the script with other values of its own constants, such as a pad or a parameter of CuTe's `Swizzle`, and
/// keeps each that lowers the count and passes `machine_proof.h`.
std::optional<Fix> fixByConstants(const Analysis& exact, std::span<const MachineLayout> layouts,
                                  const Analyzer& compiler, const std::stop_token& stop);

}  // namespace bankscope::fixing
