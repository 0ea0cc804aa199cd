#pragma once

#include <string_view>
#include <unordered_map>

#include "script/machine/machine.h"

namespace bankscope::script {

using ThreadVariables = std::unordered_map<std::string_view, Value>;

/// `threadIdx`, `lane` and the like, by name. To a compiler all are variables.
ThreadVariables threadVariablesOf(Machine& machine, const Launch& launch);

}  // namespace bankscope::script
