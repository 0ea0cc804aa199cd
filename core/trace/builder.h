#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "trace/backlog.h"
#include "trace/trace.h"

namespace bankscope {

/// The one way to make a Trace. A reader adds what each warp does, in that warp's own order; it may go from warp to
/// warp as it likes. For example, a store and a load with a barrier between:
///
///     TraceBuilder builder;
///     const SiteId store = builder.addSite({.op = Op::Store});
///     const SiteId load = builder.addSite({.op = Op::Load});
///     builder.addRequest({.site = store, .pattern = builder.intern(storeRequest), .warp = 0});
///     builder.addBlockBarrier();
///     builder.addRequest({.site = load, .pattern = builder.intern(loadRequest), .warp = 1});
///     const Trace trace = std::move(builder).finish({.launch = launch});
///
/// A `Request` is only an operation and its addresses. A `TracedRequest` says where, when and by which warp one is
/// issued.
class TraceBuilder {
 public:
  SiteId addSite(Site site);
  std::span<Site> sites() { return trace_.sites; }
  std::span<const Site> sites() const { return trace_.sites; }

  /// Returns the pattern's number among the distinct requests, and adds it if it is new.
  PatternId intern(const Request& pattern);
  std::size_t patternCount() const { return trace_.patterns.size(); }

  /// The builder fills in the request's `interval` and `warpInterval`.
  void addRequest(const TracedRequest& request) {
    Warp& warp = warpAt(request.warp);
    TracedRequest& added = warp.requests.add(request);
    added.interval = interval_;
    added.warpInterval = static_cast<std::uint32_t>(warp.barriers.size());
    warp.hasCopied |= request.site < trace_.sites.size() && trace_.sites[request.site].op == Op::CpAsync;
  }
  /// The builder fills in `interval`, `warpInterval` and `position`. Returns false if the warp has made no copy yet, in
  /// which case there is nothing to record.
  bool addCopySync(CopySync sync);
  void setLockstep(Lockstep lockstep) { trace_.lockstep = std::move(lockstep); }
  /// Avoids reallocation, for a reader that knows how many requests there will be.
  void reserveRequests(std::size_t count) { trace_.requests.reserve(count); }
  /// The requests before the last block barrier, already in the order that they will have in the trace.
  std::span<const TracedRequest> settledRequests() const { return trace_.requests; }

  void addWarpBarrier(int warp, WarpBarrier barrier) { warpAt(warp).barriers.push_back(barrier); }
  std::span<const WarpBarrier> warpBarriers(int warp) { return warpAt(warp).barriers; }

  /// Adds a barrier that every warp passes, after everything that has been added so far.
  void addBlockBarrier();
  /// How many there are so far.
  std::uint32_t blockBarriers() const { return interval_; }

  /// Renumbers the sites in the order of `keyOf(site's present number)`, and gives each one's new number.
  template <class KeyOf>
  std::vector<SiteId> sortSites(KeyOf keyOf) {
    std::vector<SiteId> order(trace_.sites.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, keyOf);
    return reorderSites(order);
  }
  /// Subtracts `distance` from every address that is `from` or more. A reader that learns only at the end where the
  /// dynamic allocation begins can place it too high at first, and then close the gap.
  void lowerAddresses(Address from, Address distance);

  /// Works out the lines of all locations, and whether the trace is complete. A trace that breaks a rule of
  /// `whyInvalid` could only give wrong numbers, so it comes back empty, with an `internal` error that names the rule.
  Trace finish(TraceHeader header) &&;

 private:
  struct Warp {
    /// The warp's requests since the last block barrier.
    Backlog<TracedRequest> requests;
    /// Likewise. Until the barrier, their positions count the warp's own requests.
    std::vector<CopySync> copySyncs;
    std::vector<WarpBarrier> barriers;
    bool hasCopied = false;
  };

  Warp& warpAt(std::size_t warp) {
    if (warp >= warps_.size()) warps_.resize(warp + 1);
    return warps_[warp];
  }
  std::vector<SiteId> reorderSites(std::span<const SiteId> order);
  PatternId& slotOf(const Request& pattern);

  Trace trace_;
  std::vector<Warp> warps_;
  std::uint32_t interval_ = 0;
  /// A hash table with open addressing: 0 for a free slot, and else a pattern's number plus one. Every request is
  /// looked up here, so it allocates no node as a standard set would.
  std::vector<PatternId> slots_ = std::vector<PatternId>(64);
};

}  // namespace bankscope
