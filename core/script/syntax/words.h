#pragma once

#include <string_view>

#include "script/lex/token.h"

namespace bankscope::script {

/// True for `unsigned`, `long`, `float` and the other keywords that combine into one type.
bool isTypeKeyword(std::string_view word);
/// True for `const`, `static`, `__shared__` and the other words that may stand around a type.
bool isSpecifier(std::string_view word);
/// True for `alignas`, `__attribute__` and the other specifiers that are followed by brackets.
bool isAttribute(std::string_view word);
/// True for `noinline`, `nodiscard` and the other attributes that change no address and no value.
bool isHarmlessAttribute(std::string_view word);
/// True for `new`, `noexcept` and the other operators that are spelled as words and are not analysed.
bool isUnmodelledOperator(std::string_view word);
/// True for `struct`, `class`, `union` and `enum`.
bool isTag(std::string_view word);
/// True for any word that cannot be a name.
bool isKeyword(std::string_view word);
/// True for the keywords of ordinary statements and declarations, such as `for`, `int` and `__shared__`.
bool isPlainKeyword(std::string_view word);
inline bool isName(const Token& token) { return token.isIdentifier() && !isKeyword(token.text); }
/// True for CUDA's `threadIdx` and the like, and for Bankscope's shorthands such as `lane`.
bool isBuiltinVariable(std::string_view word);
/// True for a name that the headers which nvcc always includes may declare, such as `INT_MAX` or `lgammaf`.
bool isStandardName(std::string_view word);
/// True for a word in capitals or with two leading underscores, as the macros of a missing header usually are.
bool looksLikeMacro(std::string_view word);

}  // namespace bankscope::script
