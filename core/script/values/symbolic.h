#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "script/lex/operators.h"

namespace bankscope::script {

/// An integer as a compiler sees it: an unknown base plus a constant offset. `4 * tid` and `4 * tid + 1` have the same
/// base, with two low bits that are zero. That is how the estimate knows that two accesses are neighbours and aligned.
///
/// A base is a 64-bit fingerprint. Each value that a compiler cannot know gets a random one, and the fingerprint of a
/// sum or a multiple is the sum or multiple of the fingerprints. So `2 * (a + b)` and `b + 2 * a + b` get equal bases,
/// with no table and no normal form.
struct Symbolic {
  /// This is 0 for a compile-time constant.
  std::uint64_t base = 0;
  /// It wraps at 2^32, as shared addresses do.
  std::uint32_t offset = 0;
  /// The number of low bits of the base that are provably zero.
  std::uint8_t zeros = 32;

  static Symbolic constant(std::uint64_t value) { return {.offset = static_cast<std::uint32_t>(value)}; }
  /// A value that is unrelated to all others. Each `number` gives a different one.
  static Symbolic fresh(std::uint64_t number, int zeros = 0);
  /// The form of a value that is unknown even in this run. No counted address ever contains it.
  static Symbolic irrelevant() { return {.base = 1, .zeros = 0}; }
  /// The same for a value that is known to lie between 0 and `highest`. See data_range.h.
  static Symbolic atMost(std::uint32_t highest) { return {.base = 2, .offset = highest, .zeros = 0}; }

  bool isBound() const { return base == 2; }
  bool isConstant() const { return base == 0; }
  /// The number of low bits of the whole value that are provably zero.
  int lowZeros() const { return std::min<int>(zeros, std::countr_zero(offset)); }
};

/// The form of `a op b` on integers.
Symbolic combined(Operator op, const Symbolic& a, const Symbolic& b, bool isSigned);

/// The form of some function of `a` and `b` that a compiler cannot see through. Equal operands and an equal `function`
/// number give equal forms.
Symbolic opaque(std::uint64_t function, const Symbolic& a, const Symbolic& b);

}  // namespace bankscope::script
