#pragma once

#include <cstdint>
#include <string_view>

#include "edit/text_edit.h"
#include "edit/tokens.h"

// The shape of an expression, from its tokens alone.

namespace bankscope::fixing {

bool isZero(const Tokens& tokens, Span expression);

/// Returns the longest expression from `begin` that has no operator of lower precedence than `+` and `-`.
Span sumFrom(const Tokens& tokens, int begin);
bool isSum(const Tokens& tokens, Span expression);

/// Whether adding to the expression's last token adds as much to the whole.
bool endsInATerm(const Tokens& tokens, Span expression);

bool isFactor(const Tokens& tokens, int token);

/// Whether the token is `=`, a compound assignment such as `+=`, `++` or `--`.
bool isAssigning(const script::Token& token);
bool hasSideEffects(const Tokens& tokens, Span expression);

/// The right side of an `=`.
Span valueAfter(const Tokens& tokens, int equals);

int countOutsideBrackets(const Tokens& tokens, Span expression, std::string_view spelling);

/// Finds the `f` of `f(` or `f<...>(`, given the bracket.
int nameBeforeArguments(const Tokens& tokens, int bracket);

/// Adds an amount to an expression. A number at its end is changed in place: `N + 1` becomes `N + 2`, while `N` becomes
/// `N + 1`.
Edits addingTo(const Tokens& tokens, Span expression, std::int64_t amount);

}  // namespace bankscope::fixing
