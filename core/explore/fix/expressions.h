#pragma once

#include <cstdint>
#include <string_view>

#include "edit/text_edit.h"
#include "edit/tokens.h"

// The shape of an expression, from its tokens alone.

namespace bankscope::fixing {

bool isZero(const Tokens& tokens, Span expression);

/// The longest run from here that holds no operator looser than `+` and `-`.
Span sumFrom(const Tokens& tokens, int begin);
bool isSum(const Tokens& tokens, Span expression);

/// Whether adding to the expression's last token adds as much to the whole.
bool endsInATerm(const Tokens& tokens, Span expression);

/// `=`, `+=` and the like, `++` or `--`.
bool isAssigning(const script::Token& token);
bool hasSideEffects(const Tokens& tokens, Span expression);

/// The right side of an `=`.
Span valueAfter(const Tokens& tokens, int equals);

int countOutsideBrackets(const Tokens& tokens, Span expression, std::string_view spelling);

/// The `f` of `f(` or `f<...>(`.
int nameBeforeArguments(const Tokens& tokens, int bracket);

/// Adds to an expression, or to the number that ends it.
Edits addingTo(const Tokens& tokens, Span expression, std::int64_t amount);

}  // namespace bankscope::fixing
