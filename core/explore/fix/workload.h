#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "explore/fix/target.h"

namespace bankscope::fixing {

/// The distinct requests that go to a target, to be costed under any layout without running the script.
class Workload {
 public:
  static constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

  /// The requests as written must lie inside the target.
  Workload(const Analysis& analysis, const Target& target, ReadingKind reading);

  /// Returns a sample of roughly `size` requests at most, drawn from every site and weighted to stand for the rest.
  Workload sampled(std::size_t size) const;

  /// Counts the wavefronts under a layout. If the layout breaks up an access that the optimiser merged, its halves are
  /// costed separately. Returns nothing if the layout breaks up an access as written, or if the count reaches `bound`.
  std::optional<std::int64_t> wavefrontsUnder(const Layout& layout, std::int64_t bound = unbounded) const;

  /// Counts the sectors that copies fetch under a layout, which must not break them up.
  std::int64_t sectorsUnder(const Layout& layout) const;
  bool fetchesSectors() const;

  /// The wavefronts under the present layout, and what they would be without conflicts.
  std::int64_t wavefronts() const;
  std::int64_t floor() const;

  /// The highest index in a dimension that some lane touches.
  std::uint32_t highestIndex(std::size_t dimension) const;

  /// Moves a request's lanes to their new addresses. Returns nothing if that splits or misaligns a lane's access.
  std::optional<Request> moved(Request request, const AddressMap& addresses) const;

 private:
  struct Item {
    Request request;
    Cost cost;
    SiteId site = 0;
    /// The width as written.
    int narrowest = 0;
    std::int64_t times = 0;
    std::size_t rank = 0;
  };

  Workload(const Workload& like, std::vector<Item> items)
      : arch_(like.arch_), base_(like.base_), shape_(like.shape_), cells_(like.cells_), items_(std::move(items)) {}

  std::optional<int> wavefrontsOf(const Request& request, int narrowest, const AddressMap& addresses) const;

  Arch arch_;
  Address base_;
  Shape shape_;
  /// The cell of each element, worked out once.
  std::vector<std::uint32_t> cells_;
  std::vector<Item> items_;
};

}  // namespace bankscope::fixing
