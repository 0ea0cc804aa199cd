#pragma once

#include <unordered_set>

#include "script/memory/faults.h"

namespace bankscope::script {

/// Turns accesses to shared memory into requests.
class Issuer {
 public:
  Issuer(Threads& threads, SharedAllocator& allocator, Faults& faults, Recorder& recorder, Reporter& reporter)
      : threads_(threads), allocator_(allocator), faults_(faults), recorder_(recorder), reporter_(reporter) {}

  /// Records one request for each warp. Threads whose place is not in shared memory take no part.
  void issue(const Value& place, const Access& access, const Expr& at);
  /// Accesses the whole place, in pieces as wide as its type's alignment allows. A `float3` takes three, and a `float4`
  /// one.
  void issueWhole(const Value& place, Access access, const Expr& at);
  /// Counts an access whose addresses are not known at all, so that it has no cost.
  void issueUnknown(ObjectId target, Op op, const Expr& at);

  /// A pointer that is unknown for this reason leads into no known array, but may well lead into shared memory.
  void suspect(ReasonId reason) {
    if (reason > untrackedReason) suspects_.insert(reason);
  }
  bool isSuspect(ReasonId reason) const { return !suspects_.empty() && suspects_.contains(reason); }
  /// Whether an access to the place is one to record.
  bool mayBeShared(const Value& place) const {
    return place.target.isShared() || (place.target == ObjectId{} && isSuspect(place.unknown));
  }

 private:
  void issueSuspect(const Value& place, Op op, const Expr& at);
  void issueMixed(const Value& place, const Access& access, const Expr& at);
  void issueTo(ObjectId array, const ThreadMask& threads, const Value& place, const Access& access, const Expr& at);
  void issueByWarp(const Value& place, const Access& access, const ThreadMask& threads, SiteId site, TokenSpan span);
  void addSource(Request& pattern, const CopyOrigin& origin, int warp, SiteId site, TokenSpan span);
  std::optional<Request> patternFor(const Value& place, const Access& access, int warp, LaneMask lanes,
                                    FaultingThreads& faulting);
  bool checkLanes(const Value& place, const Access& access, int warp, Request& pattern, FaultingThreads& faulting);
  void noteSecondArray(const Value& place, const ThreadMask& threads, SiteId site, TokenSpan span);

  Threads& threads_;
  SharedAllocator& allocator_;
  Faults& faults_;
  Recorder& recorder_;
  Reporter& reporter_;
  std::unordered_set<ReasonId> suspects_;
};

}  // namespace bankscope::script
