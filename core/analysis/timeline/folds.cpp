#include "analysis/timeline/folds.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace bankscope {
namespace {

/// This many columns fit a narrow window.
constexpr std::size_t mostUnfoldedColumns = 128;
/// A fold's label takes about as much room as this many columns.
constexpr std::uint32_t fewestHiddenColumns = 8;
constexpr int mostFoldDepths = 3;
constexpr int mostPeriodsTried = 64;
constexpr std::int64_t comparisonsForEachColumn = 32;

class FoldFinder {
 public:
  explicit FoldFinder(std::span<const std::uint64_t> signatures)
      : signatures_(signatures),
        nextAlike_(signatures.size()),
        budget_(comparisonsForEachColumn * (std::ssize(signatures) + 4096)) {
    std::unordered_map<std::uint64_t, ColumnId> later;
    const auto size = static_cast<ColumnId>(signatures.size());
    for (ColumnId column = size; column-- > 0;)
      nextAlike_[column] = std::exchange(later.try_emplace(signatures[column], size).first->second, column);
  }

  void addFolds(std::vector<Fold>& folds, ColumnId first, ColumnId end, int depth) {
    while (first < end && budget_ > 0) {
      const std::optional<Fold> fold = longestFoldAt(first, end);
      if (fold) folds.emplace_back(*fold).depth = depth;
      first = fold ? fold->end() : first + 1;
    }
  }

 private:
  std::optional<Fold> longestFoldAt(ColumnId first, ColumnId end) {
    std::optional<Fold> best;
    int tried = 0;
    for (ColumnId again = nextAlike_[first]; again <= first + (end - first) / 2 && tried < mostPeriodsTried;
         again = nextAlike_[again]) {
      // A period that ends inside the best fold is only a multiple of that one's.
      if (best && again < best->end()) continue;
      ++tried;
      const auto rest = signatures_.subspan(again, end - again);
      auto alike = std::ranges::mismatch(rest, signatures_.subspan(first)).in1 - rest.begin();
      // A barrier after the loop is no part of its last round.
      if (alike < std::ssize(rest) && (alike + 1) % (again - first) == 0 &&
          rest[alike] == (signatures_[first + alike] | barrierFollows)) {
        ++alike;
      }
      budget_ -= alike;
      const Fold fold{first, again - first, static_cast<std::uint32_t>(alike / (again - first) + 1)};
      if (fold.end() - again >= fewestHiddenColumns && (!best || fold.end() > best->end())) best = fold;
    }
    return best;
  }

  std::span<const std::uint64_t> signatures_;
  std::vector<ColumnId> nextAlike_;
  /// Rounds that nearly repeat could take quadratic time, so the search ends when this is spent.
  std::int64_t budget_;
};

}  // namespace

std::vector<Fold> foldsIn(std::span<const std::uint64_t> signatures) {
  std::vector<Fold> folds;
  if (signatures.size() <= mostUnfoldedColumns) return folds;
  FoldFinder finder(signatures);
  finder.addFolds(folds, 0, static_cast<ColumnId>(signatures.size()), 0);
  for (int depth = 1; depth < mostFoldDepths && unfoldedColumns(folds, signatures.size()).size() > mostUnfoldedColumns;
       ++depth) {
    for (const Fold& outer : std::vector(folds)) {
      if (outer.depth + 1 == depth) finder.addFolds(folds, outer.first, outer.first + outer.period, depth);
    }
  }
  return folds;
}

std::vector<ColumnId> unfoldedColumns(std::span<const Fold> folds, std::size_t columns) {
  std::vector<std::pair<ColumnId, ColumnId>> hidden;
  for (const Fold& fold : folds) hidden.emplace_back(fold.first + fold.period, fold.end());
  hidden.emplace_back(columns, columns);
  std::ranges::sort(hidden);
  std::vector<ColumnId> left;
  ColumnId next = 0;
  for (const auto& [first, end] : hidden) {
    for (; next < first; ++next) left.push_back(next);
    next = end;
  }
  return left;
}

}  // namespace bankscope
