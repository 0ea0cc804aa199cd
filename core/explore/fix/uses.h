#pragma once

#include <optional>
#include <string>
#include <vector>

#include "edit/tokens.h"
#include "explore/fix/target.h"

namespace bankscope::fixing {

/// A subscript of the array or of a pointer into it, or what is added to such a pointer.
struct Step {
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
  /// It makes a pointer that is kept in a variable or passed on, and used from there.
  bool kept = false;
  /// It takes an array of several dimensions for a flat one, as `((float*)tile)[i]` does.
  bool flat = false;
};

/// All the places that bear on a target's layout, in code that ran or did not.
struct Uses {
  /// The extents of its declaration, and then of each pointer or parameter whose type repeats them. Each list has one
  /// for each dimension, empty where the type leaves it out.
  std::vector<std::vector<Span>> declarators;
  std::vector<Step> steps;
  /// Arrays that share a function with it, and so must change with it. Their extents and steps are among its own.
  std::vector<std::string> siblings;
  /// The first token outside a macro that names it or a pointer into it.
  int first = 0;
  /// Why its steps cannot all be rewritten, as a clause.
  std::optional<std::string> obstacle;
  /// Why its extents cannot change either: something relies on them that the proof would not see.
  std::optional<std::string> fixedExtents;
  /// A pointer into it is stepped along, as by `p += n`.
  bool walked = false;
};

/// Follows the target's name through macros, casts, pointer variables and the parameters of functions.
Uses usesOf(const Tokens& tokens, const Analysis& analysis, const Target& target);

/// What stands between the braces of the struct of that name.
std::optional<Span> membersOf(const Tokens& tokens, std::string_view type);

}  // namespace bankscope::fixing
