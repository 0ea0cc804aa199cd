#pragma once

#include <cstddef>
#include <vector>

#include "edit/tokens.h"

namespace bankscope::fixing {

/// One index into the array or into a pointer to it. The `i` of `p + i` counts as one too.
struct Subscript {
  std::size_t dimension = 0;
  Span index;
  /// The indices of the outer dimensions, wherever they are written. An empty span stands for 0.
  std::vector<Span> outer;
  /// The expression that is subscripted. It is empty for `p + i`.
  Span pointer;
  /// The pointer was cast, so the index may count something other than elements.
  bool cast = false;
  Span castType;
  /// It starts from another pointer, not from the array's own name.
  bool indirect = false;
  /// That pointer has already moved along this dimension.
  bool moved = false;
  /// It treats an array of several dimensions as a flat one, as `((float*)tile)[i]` does.
  bool flat = false;
  /// It makes a pointer that is stored in a variable or passed on, and is subscripted again later.
  bool kept = false;
  /// It led to no access in this launch, so the proof cannot check how it is rewritten.
  bool unexecuted = false;
};

/// Where in an array an expression points.
struct Pointer {
  /// The indices of the outer dimensions that have been chosen so far.
  std::vector<Span> outer;
  /// It has moved along the present dimension.
  bool moved = false;
  /// An outer index was reached in several steps, so no span holds it.
  bool lostRow = false;
  bool cast = false;
  /// The type that the latest cast points or refers to.
  Span castType;
  bool indirect = false;
  /// It is an element, not a pointer to one.
  bool element = false;
};

struct PointerExpression {
  Span span;
  Pointer pointer;
  /// The subscripts that the expression applies, in order.
  std::vector<Subscript> subscripts;
};

/// Extends a name to the whole expression around it, with all the subscripts, casts, additions, `&` and `*` that apply
/// to it. The name is that of an array of `rank` dimensions, or of a pointer into it.
PointerExpression expressionAround(const Tokens& tokens, Span name, const Pointer& start, std::size_t rank);

}  // namespace bankscope::fixing
