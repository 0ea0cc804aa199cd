#pragma once

#include <cstddef>
#include <vector>

#include "edit/tokens.h"

namespace bankscope::fixing {

/// A subscript of the array or of a pointer into it, or what is added to such a pointer.
struct Subscript {
  std::size_t dimension = 0;
  Span index;
  /// The indices of the dimensions before it, wherever they are written. An empty one stands for 0.
  std::vector<Span> outer;
  /// What is subscripted; empty for an addition.
  Span pointer;
  /// The pointer was cast, so the index may count something other than elements.
  bool cast = false;
  /// It starts from a pointer variable or a parameter, not from the array's own name.
  bool indirect = false;
  /// It takes an array of several dimensions for a flat one, as `((float*)tile)[i]` does.
  bool flat = false;
  /// It makes a pointer that is kept in a variable or passed on, and steps further from there.
  bool kept = false;
  /// It led to no access in this launch, so the proof will not see what is made of it.
  bool unexecuted = false;
};

/// Where in an array an expression points.
struct Pointer {
  /// The indices of the dimensions that are settled.
  std::vector<Span> outer;
  /// It has moved along the present dimension.
  bool moved = false;
  bool cast = false;
  bool indirect = false;
  /// It is an element, not a pointer to one.
  bool element = false;
};

struct PointerExpression {
  Span span;
  Pointer pointer;
  /// How it gets there.
  std::vector<Subscript> subscripts;
};

/// The name of an array of that rank, or of a pointer into it, with all the subscripts, casts, additions, `&` and `*`
/// that apply to it.
PointerExpression expressionAround(const Tokens& tokens, Span name, const Pointer& start, std::size_t rank);

}  // namespace bankscope::fixing
