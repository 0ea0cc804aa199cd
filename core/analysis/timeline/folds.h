#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace bankscope {

/// Index into `Timeline::columns`.
using ColumnId = std::uint32_t;

/// Rounds that follow each other and look alike: the same lines, warps, costs and barriers. Their addresses may differ.
struct Fold {
  ColumnId first = 0;
  /// The columns of one round.
  std::uint32_t period = 0;
  std::uint32_t rounds = 0;
  /// How many folds lie around it. It is listed in their first rounds, and stands for the same fold in each round.
  int depth = 0;

  ColumnId end() const { return first + period * rounds; }
  bool holds(ColumnId column) const { return column >= first && column < end(); }
  bool operator==(const Fold&) const = default;
};

/// The bit of a signature that says that a barrier follows the column.
inline constexpr std::uint64_t barrierFollows = 1;

/// Columns that look alike have equal signatures. The outer folds come first, and those of one depth are in order.
/// What is short enough to be seen whole is not folded.
std::vector<Fold> foldsIn(std::span<const std::uint64_t> signatures);

/// Returns the columns that are left when each fold shows only its first round.
std::vector<ColumnId> unfoldedColumns(std::span<const Fold> folds, std::size_t columns);

}  // namespace bankscope
