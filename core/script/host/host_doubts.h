#pragma once

#include "script/host/launch_finder.h"

namespace bankscope::script {

/// Host code is run with the device's macros, and without its `goto`s. This makes unknown each part of a launch that
/// the real host may therefore work out differently: one that rests on text under `#if __CUDA_ARCH__`, which the host
/// does not define, or on an assignment that a `goto` may jump over.
void forgetDoubtfulParts(const Preprocessed& source, const Program& program, std::span<HostLaunch> launches);

}  // namespace bankscope::script
