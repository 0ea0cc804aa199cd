#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "edit/tokens.h"

// What the code around an expression does with it, from tokens alone.

namespace bankscope::fixing {

/// What can be done with a pointer without passing it on or reading through it.
enum class PointerOperation : std::uint8_t { SizeOf, Subtracted, Captured, Advanced, ComparedOrSet };

std::optional<PointerOperation> operationOn(const Tokens& tokens, Span pointer);

bool isReturned(const Tokens& tokens, Span value);

struct Assignment {
  int equals = 0;
  /// Of the variable that is given the value.
  int declaration = 0;
};

/// The value may be an arm of `?:`.
std::optional<Assignment> assignmentOf(const Tokens& tokens, Span value);

struct Argument {
  /// The name in the call.
  int callee = 0;
  std::size_t place = 0;
};

std::optional<Argument> argumentOf(const Tokens& tokens, Span value);

/// `atomicAdd(&bins[i], 1)` touches that element alone.
bool isAtomicsOperand(const Tokens& tokens, Span pointer);

/// As in `FLOAT4(tile[r][c])`.
bool isCastByMacro(const Tokens& tokens, Span element);

}  // namespace bankscope::fixing
