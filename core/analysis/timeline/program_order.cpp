#include "analysis/timeline/program_order.h"

#include <algorithm>
#include <tuple>

#include "model/pausing.h"

namespace bankscope {
namespace {

/// The requests that one warp has yet to issue in an interval.
struct WarpQueue {
  RequestId next = 0;
  RequestId end = 0;
};

/// Merges the warps of one interval. The source reader's moments settle most of the order. Where they do not, as in
/// machine code, an access waits for the warps that are still on their way to it.
class WarpMerger {
 public:
  explicit WarpMerger(const Trace& trace)
      : trace_(trace), warps_(trace.launch.warps()), left_(trace.sites.size() * warps_) {}

  void start(RequestId first, RequestId end) {
    for (RequestId id = first; id < end; ++id) {
      mayPauseInTightLoop();
      const TracedRequest& request = trace_.requests[id];
      if (id == first || trace_.requests[id - 1].warp != request.warp) queues_.push_back({id, id});
      ++queues_.back().end;
      ++left(request.site, request.warp);
    }
  }

  /// It is empty once the interval has ended.
  std::span<const RequestId> nextGroup() {
    group_.clear();
    if (queues_.empty()) return {};
    const TracedRequest& leader = nextAccess();
    for (WarpQueue& queue : queues_) {
      if (!isSameAccess(headOf(queue), leader)) continue;
      --left(leader.site, headOf(queue).warp);
      group_.push_back(queue.next++);
    }
    std::erase_if(queues_, [](const WarpQueue& queue) { return queue.next == queue.end; });
    return group_;
  }

 private:
  static bool isSameAccess(const TracedRequest& a, const TracedRequest& b) {
    return a.site == b.site && a.moment == b.moment && a.call == b.call;
  }
  const TracedRequest& headOf(const WarpQueue& queue) const { return trace_.requests[queue.next]; }
  std::uint32_t& left(SiteId site, int warp) { return left_[site * warps_ + warp]; }

  /// Whether a warp that stands elsewhere will come to this site at least as often as the request's own warp.
  bool awaitsAnotherWarp(const TracedRequest& request) {
    return std::ranges::any_of(queues_, [&](const WarpQueue& queue) {
      const TracedRequest& head = headOf(queue);
      return head.site != request.site && left(request.site, head.warp) >= left(request.site, request.warp);
    });
  }

  const TracedRequest& nextAccess() {
    const auto rankOf = [&](const TracedRequest& head) {
      return std::tuple(head.moment, awaitsAnotherWarp(head), head.site);
    };
    const TracedRequest* best = &headOf(queues_.front());
    const TracedRequest* previous = best;
    for (const WarpQueue& queue : queues_) {
      const TracedRequest& head = headOf(queue);
      if (!isSameAccess(head, *previous) && rankOf(head) < rankOf(*best)) best = &head;
      previous = &head;
    }
    return *best;
  }

  const Trace& trace_;
  std::size_t warps_;
  /// For each site and warp, how many of the interval's requests are still to come.
  std::vector<std::uint32_t> left_;
  std::vector<WarpQueue> queues_;
  std::vector<RequestId> group_;
};

}  // namespace

std::span<const TracedRequest> requestsInInterval(const Trace& trace, std::uint32_t interval) {
  const auto found = std::ranges::equal_range(trace.requests, interval, {}, &TracedRequest::interval);
  return {found.begin(), found.end()};
}

void forEachInProgramOrder(const Trace& trace, const std::function<void(std::span<const RequestId>)>& take) {
  WarpMerger merger(trace);
  for (RequestId first = 0; first < trace.requests.size();) {
    const auto end = static_cast<RequestId>(first + requestsInInterval(trace, trace.requests[first].interval).size());
    merger.start(first, end);
    for (auto group = merger.nextGroup(); !group.empty(); group = merger.nextGroup()) take(group);
    first = end;
  }
}

}  // namespace bankscope
