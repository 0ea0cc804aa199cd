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
  /// Loaded already.
  std::span<const Value> arguments;
  /// Its result is not used.
  bool discarded = false;

  Value argumentAs(std::size_t index, const Type* type) const { return machine.alu.convert(arguments[index], type); }
};

struct Builtin {
  Value (*run)(const BuiltinCall&) = nullptr;
  std::size_t fewestArguments = 0;
};

/// Its `run` is null if no family knows the name.
Builtin builtinNamed(std::string_view name);

/// The families, each in the file of its name.
Builtin barrierNamed(std::string_view name);
Builtin collectiveNamed(std::string_view name);
Builtin integerIntrinsicNamed(std::string_view name);
Builtin mathFunctionNamed(std::string_view name);
Builtin memoryFunctionNamed(std::string_view name);

/// __syncthreads, however it is spelled.
void blockBarrier(Machine& machine, const Expr& at);

/// A synchronisation that is not modelled. What follows it proves no race.
void unmodelledBarrier(Machine& machine, const Expr& at, std::string_view what);

using ThreadVariables = std::unordered_map<std::string_view, Value>;

/// `threadIdx`, `lane` and the like, by name. To a compiler all are variables.
ThreadVariables threadVariablesOf(Machine& machine, const Launch& launch);

}  // namespace bankscope::script
