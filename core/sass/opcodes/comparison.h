#pragma once

#include "sass/execution.h"

// What the comparisons of integers and of floats have in common.

namespace bankscope::sass {

/// The outcomes for which a comparison holds. `.LEU`, for example, holds for less, equal and unordered.
struct Relation {
  explicit Relation(const Execution& x)
      : less(x.has("LT") || x.has("LE") || x.has("NE") || x.has("LTU") || x.has("LEU") || x.has("NEU") || x.has("NUM")),
        equal(x.has("EQ") || x.has("LE") || x.has("GE") || x.has("EQU") || x.has("LEU") || x.has("GEU") ||
              x.has("NUM")),
        greater(x.has("GT") || x.has("GE") || x.has("NE") || x.has("GTU") || x.has("GEU") || x.has("NEU") ||
                x.has("NUM")),
        unordered(x.has("LTU") || x.has("EQU") || x.has("LEU") || x.has("GTU") || x.has("NEU") || x.has("GEU") ||
                  x.has("NAN")) {}

  template <class T>
  bool operator()(T a, T b) const {
    if (a == b) return equal;
    if (a < b) return less;
    return a > b ? greater : unordered;
  }

  bool less;
  bool equal;
  bool greater;
  bool unordered;
};

/// Joins an outcome to another predicate, by `.AND`, `.OR` or `.XOR`.
inline Truths joined(const Execution& x, const Truths& outcome, const Truths& other) {
  if (x.has("XOR")) return outcome ^ other;
  return x.has("OR") ? outcome | other : outcome & other;
}

/// The first result gets the outcome and the second its opposite, each joined to the predicate in that slot.
inline void writeOutcome(Execution& x, const Truths& outcome, int otherSlot) {
  const Truths other = x.truth(otherSlot);
  x.write(0, joined(x, outcome, other));
  x.write(1, joined(x, !outcome, other));
}

}  // namespace bankscope::sass
