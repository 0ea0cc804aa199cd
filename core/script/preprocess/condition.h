#pragma once

#include <optional>
#include <span>

#include "script/preprocess/macros.h"

namespace bankscope::script {

/// Whether the condition of an #if or #elif holds; none if it is no integer expression.
std::optional<bool> conditionHolds(std::span<const Token> condition, Macros& macros);

}  // namespace bankscope::script
