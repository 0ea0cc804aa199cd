#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "explore/fix/pointer_expression.h"
#include "explore/fix/site_index.h"
#include "explore/fix/target.h"

namespace bankscope::fixing {

/// Every place in the text that depends on a target's layout, whether or not that code ran.
struct Uses {
  /// The extents in the target's declaration, and then in each pointer or parameter whose type repeats them. Each list
  /// has a span for each dimension, which is empty where the type leaves that extent out.
  std::vector<std::vector<Span>> declarators;
  std::vector<Subscript> subscripts;
  /// Arrays that share a function or a pointer with the target, and so must change with it. Their extents and
  /// subscripts are included above.
  std::vector<std::string> siblings;
  /// The first token outside a macro that names the target or a pointer into it.
  int first = 0;
  /// A clause that says why its subscripts cannot all be rewritten, if that is so.
  std::optional<std::string> obstacle;
  /// A clause that says why its extents cannot change: something that the proof would not see relies on them.
  std::optional<std::string> fixedExtents;
  /// A pointer into it is advanced, as by `p += n`.
  bool advanced = false;
  /// The dimensions in which one pointer is given different indices, as by `p = t[0]` and `p = t[1]`. The subscripts of
  /// that pointer record only the first.
  std::set<std::size_t> ambiguousDimensions;
};

/// Whether the name at this token led to any access in the analysed launch.
using LeadsToAccess = std::function<bool(int name)>;

/// Follows the target's name through macros, casts, pointer variables and the parameters of functions.
Uses usesOf(const Tokens& tokens, const SiteIndex& sites, const Analysis& analysis, const Target& target,
            const LeadsToAccess& leadsToAccess);

}  // namespace bankscope::fixing
