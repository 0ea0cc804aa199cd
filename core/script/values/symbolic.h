#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "script/lex/operators.h"

namespace bankscope::script {

/// An integer as a compiler sees it: a base that depends on variables, plus a constant.
///
/// A base is a 64-bit fingerprint. Variables get random ones, and sums and multiples of bases are the sums and
/// multiples of their fingerprints, so that equal linear forms get equal bases with no table and no normal form.
struct Symbolic {
  /// 0 for a constant.
  std::uint64_t base = 0;
  /// Modulo 2^32, as shared addresses are.
  std::uint32_t offset = 0;
  /// The low bits of the base that are provably zero.
  std::uint8_t zeros = 32;

  static Symbolic constant(std::uint64_t value) { return {.offset = static_cast<std::uint32_t>(value)}; }
  /// Different numbers give different variables.
  static Symbolic fresh(std::uint64_t number, int zeros = 0);
  /// Of a value that is unknown even in this run, and so is never part of an address that is counted.
  static Symbolic irrelevant() { return {.base = 1, .zeros = 0}; }

  bool isConstant() const { return base == 0; }
  /// The low bits of the whole value that are provably zero.
  int lowZeros() const { return std::min<int>(zeros, std::countr_zero(offset)); }
};

/// `a op b` on integers.
Symbolic combined(Operator op, const Symbolic& a, const Symbolic& b, bool isSigned);

/// Some function of both, told from others by `function`, of which nothing more is known.
Symbolic opaque(std::uint64_t function, const Symbolic& a, const Symbolic& b);

}  // namespace bankscope::script
