#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "edit/tokens.h"

// What the code around an expression does with it, from tokens alone.

namespace bankscope::fixing {

/// What can be done with a pointer without passing it on or reading through it.
enum class PointerOperation : std::uint8_t { SizeOf, Subtracted, Captured, Advanced, ComparedOrSet };

std::optional<PointerOperation> operationOn(const Tokens& tokens, Span pointer);

bool isReturned(const Tokens& tokens, Span value);

/// Finds the calls of the function whose body holds a token, each with its object and its arguments.
std::vector<Span> callsOfFunctionAround(const Tokens& tokens, int token);

struct Assignment {
  int equals = 0;
  /// The declaration of the variable that is assigned to.
  int declaration = 0;
};

/// Finds the assignment of a value to a variable. The value may be an arm of `?:`.
std::optional<Assignment> assignmentOf(const Tokens& tokens, Span value);

/// Finds the references that an element is bound to: a variable that it initializes, or the parameters that take it.
std::vector<int> referencesTo(const Tokens& tokens, Span element);

struct Argument {
  /// The name in the call.
  int callee = 0;
  std::size_t place = 0;
};

std::optional<Argument> argumentOf(const Tokens& tokens, Span value);

/// Whether the function that takes this argument has it as a factor in a product.
bool multipliesBy(const Tokens& tokens, const Argument& argument);

/// Whether a value is the whole right side of an assignment, or a whole item of a list in braces.
bool isStored(const Tokens& tokens, Span value);

/// Whether the pointer is passed to a built-in atomic. `atomicAdd(&bins[i], 1)` touches only that element, so the
/// pointer goes no further.
bool isAtomicsOperand(const Tokens& tokens, Span pointer);

/// Whether the element is passed to a macro that takes its address, as in `FLOAT4(tile[r][c])`.
bool isCastByMacro(const Tokens& tokens, Span element);

}  // namespace bankscope::fixing
