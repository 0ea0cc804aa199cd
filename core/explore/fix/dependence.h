#pragma once

#include <optional>
#include <span>
#include <vector>

#include "explore/fix/context.h"

// What the value of an expression depends on, from tokens alone.

namespace bankscope::fixing {

/// Collects the tokens of these expressions and, recursively, of whatever defines the names in them: an initializer, a
/// macro's body or arguments, or the head of a `for` loop.
std::vector<int> tokensBehind(const Tokens& tokens, std::vector<Span> expressions);

/// Does the same for one of many indices. It gives up on a long chain of definitions, which each would walk again.
std::optional<std::vector<int>> tokensBehindIndex(const Tokens& tokens, Span index);
inline constexpr std::size_t mostDefinitionsBehindIndex = 64;

/// Whether an expression may depend on an argument, `blockIdx`, `gridDim`, a template parameter that may vary, or a
/// constant that has several definitions.
bool dependsOnLaunch(const FixContext& context, Span expression);

/// Whether the proof's run may not stand for all that a subscript can do.
inline bool isUnproved(const FixContext& context, const Subscript& subscript) {
  return subscript.unexecuted || dependsOnLaunch(context, subscript.index);
}

/// Whether the file gives these constant expressions other values too: in another instance of a template, as a
/// default, or in another arm of an `#if`.
bool haveSeveralValues(const FixContext& context, std::vector<Span> expressions);

/// Whether a definition on the command line replaces a value that the file gives the expression.
bool isOverridden(const FixContext& context, Span expression);

/// Whether the statement at this token stands under an `if` that another launch may decide otherwise.
bool isConditionalOnLaunch(const FixContext& context, int token);

/// Finds where a variable is assigned to after its declaration. The head of the loop that declares it does not count.
std::span<const int> changesOf(const Tokens& tokens, int declaration);

/// Whether a copy of an expression at a later token would compile, have the same value and have no side effect. A trial
/// run cannot tell, because where `tx` or `tid` is out of scope the source reader supplies a built-in of that name.
bool canBeRepeatedAt(const Tokens& tokens, Span expression, int place);

}  // namespace bankscope::fixing
