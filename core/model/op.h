#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace bankscope {

enum class Op : std::uint8_t {
  Load,
  Store,
  Atomic,
  /// Adds the constant 1 and drops the result: from 8.0, the one atomic that broadcasts.
  AtomicInc,
  AtomicCas,
  CpAsync,
  LdmatrixX1,
  LdmatrixX2,
  LdmatrixX4,
  StmatrixX1,
  StmatrixX2,
  StmatrixX4,
};

inline constexpr std::array allOps{Op::Load,       Op::Store,      Op::Atomic,     Op::AtomicInc,
                                   Op::AtomicCas,  Op::CpAsync,    Op::LdmatrixX1, Op::LdmatrixX2,
                                   Op::LdmatrixX4, Op::StmatrixX1, Op::StmatrixX2, Op::StmatrixX4};

/// How reports and the profiler's counters group operations.
enum class OpGroup : std::uint8_t { Load, Store, Atomic };

inline constexpr std::array allOpGroups{OpGroup::Load, OpGroup::Store, OpGroup::Atomic};

/// The name in scripts, patterns and JSON, such as "ldmatrix.x4".
std::string_view nameOf(Op op);
std::string_view nameOf(OpGroup group);
std::optional<Op> opNamed(std::string_view name);

OpGroup groupOf(Op op);

/// Whether it is an ordinary access, and not an atomic, a copy or a matrix instruction.
constexpr bool isLoadOrStore(Op op) { return op == Op::Load || op == Op::Store; }

inline bool writesMemory(Op op) { return groupOf(op) != OpGroup::Load; }

/// How many 8 × 8 matrices an ldmatrix or stmatrix moves; 0 for every other operation.
int matricesOf(Op op);

/// The most bytes that one lane can access at once.
inline constexpr int widestAccess = 16;

/// Lists the widths that the operation exists for, in bytes per lane and in rising order.
std::span<const int> widthsOf(Op op);
bool hasWidth(Op op, std::uint64_t bytes);

}  // namespace bankscope
