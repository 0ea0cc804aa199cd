#pragma once

#include <array>
#include <unordered_map>

#include "script/record/pattern_table.h"
#include "script/record/reporter.h"
#include "script/values/threads.h"
#include "trace/trace.h"

namespace bankscope::script {

/// Builds a trace's sites, requests, loop steps and stretches as the block runs.
class Recorder {
 public:
  Recorder(Threads& threads, Reporter& reporter) : threads_(threads), reporter_(reporter) {}

  SiteId siteFor(const Expr& at, std::optional<ArrayId> array, Op op, int bytes);
  Site& site(SiteId id) { return sites_[id]; }
  void record(SiteId site, int warp, const Request& pattern, CompilerFacts facts, LaneMask repeats);
  void recordUnknown(SiteId site, int warps) { sites_[site].unknownRequests += warps; }

  void blockBarrier();
  /// How many there have been.
  std::uint32_t blockBarriers() const { return interval_; }
  /// Each active thread waits for the lanes that its `mask` names, as at a __syncwarp.
  void warpBarrier(const Value& mask) { meet(mask, {.ordersMemory = true}); }
  /// The same at a shuffle or a vote.
  void warpExchange(const Value& mask) { meet(mask, {.ordersMemory = false}); }
  /// As in `CompilerFacts`.
  void fence() { ++fences_; }
  void jump() { ++jumps_; }
  /// Some synchronisation is not modelled, so later requests prove no race.
  void doubtOrder() { orderDoubted_ = true; }

  /// Counts the uses of sites.
  std::uint64_t clock() const { return clock_; }
  /// Marks the sites used since then.
  void assumeSince(std::uint64_t time);

  void enterLoop() { loops_.emplace_back(); }
  void startRound(std::string_view variable, Value counter);
  void leaveLoop() { loops_.pop_back(); }
  /// After a run that was broken off.
  void leaveAll() {
    loops_.clear();
    open_.clear();
  }

  std::size_t stretchDepth() const { return open_.size(); }
  void openArm() { open_.push_back({.round = false}); }
  void openRound() { open_.push_back({.round = true}); }
  void closeStretchesTo(std::size_t depth) { open_.resize(std::min(depth, open_.size())); }

  bool usesArray(ArrayId array) const;
  /// `arrayIds` gives each array's number in the trace.
  void finish(Trace& trace, const std::vector<ArrayId>& arrayIds);

 private:
  /// Steps and stretches are made only once a request needs them.
  struct OpenLoop {
    std::string_view variable;
    Value counter;
    std::array<std::optional<LoopStepId>, mostWarps> steps;
    std::optional<LoopStepId> lastStep;
  };
  struct OpenStretch {
    bool round = false;
    std::optional<std::uint32_t> id;
  };

  void meet(const Value& mask, WarpBarrier barrier);

  std::optional<LoopStepId> stepOf(std::size_t depth, int warp, int thread);
  std::uint32_t stretchAt(std::size_t depth);
  void flush();

  Threads& threads_;
  Reporter& reporter_;
  std::vector<Site> sites_;
  std::vector<std::uint64_t> lastUses_;
  std::unordered_map<std::uint64_t, SiteId> siteIds_;
  PatternTable patterns_;
  std::vector<TracedRequest> requests_;
  /// Of the present barrier interval.
  std::array<std::vector<TracedRequest>, mostWarps> pending_;
  std::size_t requestCount_ = 0;
  std::uint32_t interval_ = 0;
  std::array<std::vector<WarpBarrier>, mostWarps> warpBarriers_;
  std::vector<OpenLoop> loops_;
  std::vector<LoopStep> steps_;
  std::vector<std::string> loopVariables_;
  std::vector<OpenStretch> open_;
  std::vector<Stretch> stretches_{Stretch{}};
  std::uint64_t clock_ = 0;
  std::uint16_t fences_ = 0;
  std::uint16_t jumps_ = 0;
  bool orderDoubted_ = false;
};

}  // namespace bankscope::script
