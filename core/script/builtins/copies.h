#pragma once

#include "script/machine/machine.h"

namespace bankscope::script {

/// One `cp.async`, whether it is written as a function of CUDA or in PTX.
struct AsyncCopy {
  /// The place in shared memory, and the address in global memory.
  Value target;
  Value source;
  int bytes = 16;
  /// How many of the bytes come from the source. The rest become zeros.
  Value sourceBytes;
  bool bypassesCache = false;
  bool isPtx = false;
};

/// Issues the copy's requests, and moves its data.
void runCopy(Machine& machine, const AsyncCopy& copy, const Expr& at);

}  // namespace bankscope::script
