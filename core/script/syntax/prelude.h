#pragma once

#include <span>
#include <vector>

#include "script/lex/token.h"

namespace bankscope::script {

/// No system header is read. In their place, this returns small definitions in plain C++ of the library parts that the
/// script names, such as cooperative groups and `std::array`.
std::vector<Token> preludeFor(std::span<const Token> script);

}  // namespace bankscope::script
