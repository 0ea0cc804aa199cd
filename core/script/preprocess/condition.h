#pragma once

#include <optional>
#include <span>

#include "script/preprocess/macros.h"

namespace bankscope::script {

/// Evaluates the condition of an `#if` or `#elif`. Returns none if it is not an integer expression.
std::optional<bool> conditionHolds(std::span<const Token> condition, Macros& macros);

}  // namespace bankscope::script
