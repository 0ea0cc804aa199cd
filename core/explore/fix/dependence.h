#pragma once

#include <vector>

#include "edit/tokens.h"

// What the value of an expression depends on, from tokens alone.

namespace bankscope::fixing {

/// The tokens of these expressions, and of the values and loop heads of the names in them, and so on.
std::vector<int> tokensBehind(const Tokens& tokens, std::vector<Span> expressions);

/// Whether an argument, a template's parameter or the block's place may bear on an expression.
bool dependsOnLaunch(const Tokens& tokens, Span expression);

/// Whether a copy of an expression at a later token would compile, have the same value and change nothing. A run
/// cannot tell: where `tx` or `tid` is out of scope, a script is lent its own.
bool canBeRepeatedAt(const Tokens& tokens, Span expression, int place);

}  // namespace bankscope::fixing
