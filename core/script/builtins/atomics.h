#pragma once

#include "script/machine/machine.h"

namespace bankscope::script {

/// One atomic operation, whether it is written as a function of CUDA or in PTX.
struct Atomic {
  AtomicKind kind = AtomicKind::Add;
  int bytes = 4;
  bool isInteger = true;
  /// In the type that is operated on.
  Value operand;
  bool isResultUsed = true;
  /// PTX's `.s32` keeps ptxas from using the instruction that adds 1.
  bool isSignedPtx = false;
};

/// Issues the requests of the instructions that nvcc makes of an atomic on `place`.
void issueAtomic(Machine& machine, const Value& place, const Atomic& atomic, const Expr& at);

}  // namespace bankscope::script
