#pragma once

#include "script/machine/machine.h"

namespace bankscope::script {

enum class AtomicKind : std::uint8_t { Add, Sub, Exch, Min, Max, Inc, Dec, Cas, And, Or, Xor };

/// The kind that PTX calls `name`, such as "add". Case does not matter, so CUDA's "Add" will do.
std::optional<AtomicKind> atomicKindNamed(std::string_view name);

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
