#pragma once

#include <string_view>
#include <vector>

#include "script/lex/token.h"

namespace bankscope::script {

/// The tokens of any bytes, unexpanded, without comments and without an `End`. They point into `text`.
std::vector<Token> tokenize(std::string_view text, std::uint32_t file = 0);

}  // namespace bankscope::script
