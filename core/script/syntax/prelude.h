#pragma once

#include <span>
#include <vector>

#include "script/lex/token.h"

namespace bankscope::script {

/// What its `std::enable_if` gives where the real one gives nothing.
inline constexpr std::string_view disabledType = "__disabled";

/// The parts of CUDA's and C++'s libraries that the script names, written in the script's own language.
std::vector<Token> preludeFor(std::span<const Token> script);

}  // namespace bankscope::script
