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
  /// A carved array has its inner extents in the type of its pointer, or of the cast that starts it.
  std::vector<Span> carvedExtents;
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
  /// A place that reaches the first element of a row with no index for it, as `*t[r]` does.
  std::optional<int> bareRow;
  /// A place that makes a pointer which is subscripted, and is also used with no index, as in `*p`.
  std::optional<int> barePointer;
  /// A place that indexes from the address of a member of an element, as `(&t[i].x)[k]` does.
  std::optional<int> pastMember;
  /// The first mention that led to no access in this launch.
  std::optional<int> unexecuted;
  /// What else may move a pointer to the elements of a row: the `n` of `p += n`, or the other arguments of a call.
  struct Stride {
    int pointer = 0;
    Span amount;
    /// The function multiplies by this argument.
    bool isFactor = false;
    /// The amount is added to the pointer itself, and is not an argument beside it.
    bool isAdded = false;
  };
  std::vector<Stride> strides;
  /// What is added to an address in it that was turned into an integer.
  std::vector<Span> addressOffsets;
  /// The size of the widest type that it is cast to, as far as the tokens tell.
  std::uint32_t castBytes = 1;
  /// The pointer variables that start as a cast of it: `float* c = (float*)a`.
  struct CastPointer {
    int declaration = 0;
    /// The mention that it is made from.
    int source = 0;
    Pointer pointer;
  };
  std::vector<CastPointer> castPointers;
  /// The declarations of all the names that were followed.
  std::set<int> names;

  /// Records why neither the subscripts nor the extents can change, unless there is a reason already.
  void forbidAnyChange(const std::string& clause) {
    if (!obstacle) obstacle = clause;
    if (!fixedExtents) fixedExtents = clause;
  }
};

/// What the search for uses is told about the script.
struct UseSearch {
  const Tokens& tokens;
  const SiteIndex& sites;
  /// Whether the name at this token led to any access in the analysed launch. It may give no answer.
  std::function<std::optional<bool>(int name)> leadsToAccess;
  /// The declarations of pointers that start arrays of their own, and so are not followed.
  std::set<int> separate;
};

/// Follows the target's name through macros, casts, pointer variables and the parameters of functions.
Uses usesOf(const UseSearch& search, const Analysis& analysis, const Target& target);

/// Does the same for an array that need not be in the trace.
Uses usesOfName(const UseSearch& search, int declaration, std::size_t rank);

}  // namespace bankscope::fixing
