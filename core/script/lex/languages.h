#pragma once

#include <optional>
#include <span>

#include "script/lex/token.h"
#include "trace/diagnostic.h"

namespace bankscope::script {

/// If the tokens of a text, before preprocessing, are those of another language than C++, this gives an error that
/// names the language and says what to do.
std::optional<Diagnostic> otherLanguageIn(std::span<const Token> tokens);

}  // namespace bankscope::script
