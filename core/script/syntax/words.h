#pragma once

#include <string_view>

#include "script/lex/token.h"

namespace bankscope::script {

/// `unsigned`, `long`, `float` and the others that combine into one type.
bool isTypeKeyword(std::string_view word);
/// `const`, `static`, `__shared__`: what may stand around a type.
bool isSpecifier(std::string_view word);
/// `alignas`, `__attribute__`: a specifier that brackets follow.
bool isAttribute(std::string_view word);
/// `struct`, `class`, `union` or `enum`.
bool isTag(std::string_view word);
/// Any word that cannot be a name.
bool isKeyword(std::string_view word);
inline bool isName(const Token& token) { return token.isIdentifier() && !isKeyword(token.text); }
/// `threadIdx`, `lane` and the like.
bool isBuiltinVariable(std::string_view word);
/// In capitals or with two underscores in front, as the macros of a missing header are.
bool looksLikeMacro(std::string_view word);

}  // namespace bankscope::script
