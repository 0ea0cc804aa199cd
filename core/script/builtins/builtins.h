#pragma once

#include <span>
#include <string_view>
#include <unordered_map>

#include "script/machine/machine.h"

namespace bankscope::script {

/// A call of one of CUDA's own functions.
struct BuiltinCall {
  Machine& machine;
  const Expr& at;
  std::string_view name;
  /// They have been loaded already, so none is a place unless it is a struct.
  std::span<const Value> arguments;
  /// The caller does not use the result.
  bool discarded = false;

  Value argumentAs(std::size_t index, const Type* type) const { return machine.alu.convert(arguments[index], type); }
};

struct Builtin {
  Value (*run)(const BuiltinCall&) = nullptr;
  std::size_t fewestArguments = 0;
};

/// Finds one of CUDA's own functions. `run` is null if there is none of that name.
Builtin builtinNamed(std::string_view name);

/// `builtinNamed` tries each of these families, which have a file each.
Builtin barrierNamed(std::string_view name);
Builtin collectiveNamed(std::string_view name);
Builtin integerIntrinsicNamed(std::string_view name);
Builtin mathFunctionNamed(std::string_view name);
Builtin memoryFunctionNamed(std::string_view name);

/// Runs a barrier of the whole block, whether it is written as `__syncthreads` or in PTX. Reports it if some threads
/// skip it.
void blockBarrier(Machine& machine, const Expr& at);

/// Waits for each thread's groups of asynchronous copies, but for the latest `groupsLeft`.
void waitForCopies(Machine& machine, const Expr& at, const Value& groupsLeft);

/// Reports a synchronisation that is not modelled. No race is reported after it, since it may have ordered the
/// accesses.
void unmodelledBarrier(Machine& machine, const Expr& at, std::string_view what);

using ThreadVariables = std::unordered_map<std::string_view, Value>;

/// Makes `threadIdx`, `lane` and the like. None has a constant symbolic form, since a compiler knows none of them.
ThreadVariables threadVariablesOf(Machine& machine, const Launch& launch);

}  // namespace bankscope::script
