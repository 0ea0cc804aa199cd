#pragma once

#include <string_view>
#include <vector>

#include "script/lex/token.h"

namespace bankscope::script {

/// Splits any bytes into tokens, and never fails. Comments are dropped, macros are not expanded, and no `End` token is
/// added. The tokens point into `text`.
std::vector<Token> tokenize(std::string_view text, std::uint32_t file = 0);

}  // namespace bankscope::script
