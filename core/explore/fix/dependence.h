#pragma once

#include <vector>

#include "explore/fix/context.h"

// What the value of an expression depends on, from tokens alone.

namespace bankscope::fixing {

/// Collects the tokens of these expressions and, recursively, of whatever defines the names in them: an initializer, a
/// macro's body or the head of a `for` loop.
std::vector<int> tokensBehind(const Tokens& tokens, std::vector<Span> expressions);

/// Whether an expression may depend on an argument, `blockIdx`, `gridDim`, or a template parameter that may vary.
bool dependsOnLaunch(const FixContext& context, Span expression);

bool isFactor(const Tokens& tokens, int token);

/// Whether a copy of an expression at a later token would compile, have the same value and have no side effect. A trial
/// run cannot tell, because where `tx` or `tid` is out of scope the source reader supplies a built-in of that name.
bool canBeRepeatedAt(const Tokens& tokens, Span expression, int place);

}  // namespace bankscope::fixing
