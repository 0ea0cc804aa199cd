#pragma once

#include <string_view>

#include "script/machine/machine.h"

namespace bankscope::script {

/// __syncthreads, however it is spelled.
void blockBarrier(Machine& machine, const Expr& at);

/// A synchronisation that is not modelled. What follows it proves no race.
void unmodelledBarrier(Machine& machine, const Expr& at, std::string_view what);

}  // namespace bankscope::script
