#pragma once

#include <array>
#include <unordered_map>

#include "script/compiler_facts.h"
#include "script/record/lockstep_log.h"
#include "script/record/reporter.h"
#include "script/values/threads.h"
#include "trace/builder.h"

namespace bankscope::script {

/// What the recorder has collected once the block has run to its end.
struct Recording {
  TraceBuilder builder;
  CompilerFacts facts;
  /// See `ScriptRun::lastBlock`.
  std::optional<Trace> lastBlock;
  bool hasCutLoopShort = false;
  bool isOrderMisjudged = false;
};

/// Tells a `TraceBuilder` what the block does as it runs, and keeps the compiler's facts of each request beside it.
class Recorder {
 public:
  Recorder(Threads& threads, Reporter& reporter) : threads_(threads), reporter_(reporter) {}

  SiteId siteFor(const Expr& at, std::optional<ArrayId> array, Op op, int bytes);
  Site& site(SiteId id) { return builder_.sites()[id]; }
  /// The recorder fills in the request's pattern, iteration, call and `assumed`, and the facts' region and counters.
  void record(TracedRequest request, const Request& pattern, RequestFacts facts);
  void recordUnknown(SiteId id, int warps) { site(id).unknownRequests += warps; }

  void blockBarrier();
  /// The number of block barriers so far.
  std::uint32_t blockBarriers() const { return builder_.blockBarriers(); }
  /// Each active thread waits for the lanes that its `mask` names, as at a __syncwarp.
  void warpBarrier(const Value& mask) { meet(mask, {.ordersMemory = true}); }
  /// The lanes also wait for each other at a shuffle or a vote, but that does not order their accesses to memory.
  void warpExchange(const Value& mask) { meet(mask, {.ordersMemory = false}); }
  /// Each active thread commits its asynchronous copies, or waits for them.
  void syncCopies(const Expr& at, CopySync::Kind kind, std::uint32_t groupsLeft = 0);
  /// The number of such commits so far.
  std::uint64_t commits() const { return commits_; }
  LockstepLog& lockstep() { return lockstep_; }
  /// These count what a compiler moves no access across. See `RequestFacts::fences` and `RequestFacts::jumps`.
  void fence() { ++fences_; }
  void jump() { ++jumps_; }
  /// Call this at a synchronisation that is not modelled. No later request is then taken as proof of a race.
  void markOrderUnknown() { orderUnknown_ = true; }

  /// Advances each time that a site is used, so that a caller can tell whether any access has run since it last looked.
  std::uint64_t clock() const { return clock_; }
  /// Marks the sites that were used after `time` as assumed.
  void assumeSince(std::uint64_t time);

  void enterLoop() { loops_.emplace_back(); }
  void startRound(std::string_view variable, const Value& counter);
  void leaveLoop() { loops_.pop_back(); }
  /// Call these before and after a function's body, with the expression that calls it.
  void enterCall(const Expr& call) { openCalls_.push_back({.expr = &call}); }
  void leaveCall() { openCalls_.pop_back(); }
  /// Closes all that is still open, after host code has ended in an error.
  void leaveAll() {
    loops_.clear();
    open_.clear();
    openCalls_.clear();
  }

  std::size_t regionDepth() const { return open_.size(); }
  void openArm() { open_.push_back({.round = false}); }
  void openRound(Unrolling unrolling) { open_.push_back({.round = true, .unrolling = unrolling}); }
  void closeRegionsTo(std::size_t depth) { open_.resize(std::min(depth, open_.size())); }

  bool usesArray(std::optional<ArrayId> array) const;
  std::size_t requestCount() const { return requestCount_; }
  /// Raises the limit on requests to `count`, if it is lower.
  void allowRequests(std::size_t count) { requestLimit_ = std::max(requestLimit_, count); }
  /// `arrayIds` gives each array's number in the trace.
  Recording finish(TraceHeader& trace, const std::vector<ArrayId>& arrayIds);

 private:
  /// Iterations, regions and calls are made only once a request needs them.
  struct OpenLoop {
    std::string_view variable;
    Value counter;
    std::array<std::optional<IterationId>, mostWarps> iterations;
    std::optional<IterationId> lastIteration;
  };
  struct OpenRegion {
    bool round = false;
    Unrolling unrolling{};
    std::optional<RegionId> id;
  };
  struct OpenCall {
    const Expr* expr = nullptr;
    std::optional<CallId> id;
  };
  /// What a warp has done since the last block barrier.
  struct WarpTurn {
    Backlog<RequestFacts> facts;
    /// It has waited for copies, which a warp barrier then orders as it does a request.
    bool hasWaited = false;
    /// How many warp barriers it had passed at its last request or wait.
    std::size_t barriersAtLastRequest = 0;
  };

  void meet(const Value& mask, WarpBarrier barrier);

  std::optional<IterationId> iterationOf(std::size_t depth, int warp, int thread);
  RegionId regionAt(std::size_t depth);
  std::optional<CallId> callAt(std::size_t depth);
  void endInterval();

  Threads& threads_;
  Reporter& reporter_;
  TraceBuilder builder_;
  LockstepLog lockstep_{threads_, reporter_.stream()};
  CompilerFacts facts_;
  std::vector<std::uint64_t> lastUses_;
  std::unordered_map<std::uint64_t, SiteId> siteIds_;
  std::array<WarpTurn, mostWarps> turns_;
  std::size_t requestCount_ = 0;
  std::size_t requestLimit_ = limits::requests;
  std::vector<OpenLoop> loops_;
  std::vector<Iteration> iterations_;
  std::vector<std::string> loopVariables_;
  std::vector<OpenRegion> open_;
  std::vector<OpenCall> openCalls_;
  std::vector<Location> calls_;
  /// The key combines the call's expression with the id of the call around it.
  std::unordered_map<std::uint64_t, CallId> callIds_;
  std::uint64_t clock_ = 0;
  std::uint64_t commits_ = 0;
  std::uint16_t fences_ = 0;
  std::uint16_t jumps_ = 0;
  bool orderUnknown_ = false;
};

}  // namespace bankscope::script
