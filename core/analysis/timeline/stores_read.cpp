#include "analysis/timeline/stores_read.h"

#include <algorithm>

#include "analysis/hazards/finders.h"

namespace bankscope {
namespace {

/// The bytes of a load whose store has yet to be found.
class WantedBytes {
 public:
  explicit WantedBytes(const Request& load) {
    for (const int lane : LanesOf(servedLanes(load))) {
      const std::size_t end = std::min<std::size_t>(std::size_t{load.address[lane]} + load.bytes, mostSharedBytes);
      wanted_.resize(std::max(wanted_.size(), end));
      for (std::size_t byte = load.address[lane]; byte < end; ++byte) count_ += 1 - std::exchange(wanted_[byte], 1);
    }
  }

  bool isEmpty() const { return count_ == 0; }

  /// Strikes out the bytes that the store writes, and returns whether there were any.
  bool takeFrom(const Request& store) {
    const int before = count_;
    for (const int lane : LanesOf(servedLanes(store))) {
      const std::size_t end = std::min(std::size_t{store.address[lane]} + store.bytes, wanted_.size());
      for (std::size_t byte = store.address[lane]; byte < end; ++byte) count_ -= std::exchange(wanted_[byte], 0);
    }
    return count_ != before;
  }

 private:
  std::vector<std::uint8_t> wanted_;
  int count_ = 0;
};

}  // namespace

StoresRead storesReadBy(const Timeline& timeline, RequestId load) {
  const Trace& trace = timeline.trace();
  const std::optional<ArrayId> array = trace.siteOf(load).array;
  StoresRead read{.isCertain = trace.hasAllBarriers &&
                               (array ? !arraysWithUnseenStores(trace)[*array] : trace.complete) &&
                               std::ranges::none_of(timeline.judged().report.diagnostics, isRaceDiagnostic)};
  WantedBytes wanted(trace.patternOf(load));
  std::vector<bool> isTried(trace.patterns.size());
  for (ColumnId column = timeline.columnOf(load); column-- > 0 && !wanted.isEmpty();) {
    if (!timeline.columns()[column].writes) continue;
    for (const RequestId store : timeline.requestsOf(column)) {
      const TracedRequest& request = trace.requests[store];
      if (isTried[request.pattern]) continue;
      isTried[request.pattern] = true;
      if (!wanted.takeFrom(trace.patterns[request.pattern])) continue;
      read.stores.push_back(store);
      // The atomics of several warps may come in any order.
      read.isCertain &= !request.assumed && groupOf(trace.sites[request.site].op) != OpGroup::Atomic;
    }
  }
  read.readsOtherBytes = !wanted.isEmpty();
  return read;
}

}  // namespace bankscope
