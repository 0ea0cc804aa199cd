#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explore/fix/pointer_expression.h"
#include "explore/fix/target.h"

namespace bankscope::fixing {

/// All the places that bear on a target's layout, in code that ran or did not.
struct Uses {
  /// The extents of its declaration, and then of each pointer or parameter whose type repeats them. Each list has one
  /// for each dimension, empty where the type leaves it out.
  std::vector<std::vector<Span>> declarators;
  std::vector<Subscript> subscripts;
  /// Arrays that share a function or a pointer with it, and so must change with it. Their extents and steps are among
  /// its own.
  std::vector<std::string> siblings;
  /// The first token outside a macro that names it or a pointer into it.
  int first = 0;
  /// Why its steps cannot all be rewritten, as a clause.
  std::optional<std::string> obstacle;
  /// Why its extents cannot change: something relies on them that the proof would not see.
  std::optional<std::string> fixedExtents;
  /// A pointer into it is stepped along, as by `p += n`.
  bool advanced = false;
  /// Dimensions in which one pointer is given several indices. The steps from that pointer know only the first.
  std::set<std::size_t> ambiguousDimensions;
};

/// Whether the name at this token led to any access in the analysed launch.
using LeadsToAccess = std::function<bool(int name)>;

/// Follows the target's name through macros, casts, pointer variables and the parameters of functions.
Uses usesOf(const Tokens& tokens, const Analysis& analysis, const Target& target, const LeadsToAccess& leadsToAccess);

}  // namespace bankscope::fixing
