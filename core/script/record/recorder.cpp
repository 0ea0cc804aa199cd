#include "script/record/recorder.h"

#include <algorithm>

#include <fmt/format.h>

#include "model/pausing.h"

namespace bankscope::script {

SiteId Recorder::siteFor(const Expr& at, std::optional<ArrayId> array, Op op, int bytes) {
  const Expr& expr = reporter_.visible(at);
  // Pack all four into one key. The limits on tokens and arrays keep each within its bits.
  const std::uint64_t kind = static_cast<std::uint64_t>(op) << 5 | bytes;
  const auto [found, added] = siteIds_.try_emplace(
      (std::uint64_t{expr.id} << 22 | (array ? *array + 1 : 0)) << 10 | kind, static_cast<SiteId>(lastUses_.size()));
  if (added) {
    if (lastUses_.size() >= limits::sites)
      throw Fatal(DiagnosticCode::Limit, fmt::format("the script has more than {} sites", limits::sites));
    threads_.spend(expr.span.end - expr.span.begin + 500);
    const TokenStream& stream = reporter_.stream();
    builder_.addSite({.location = Location::of(inFiles(stream.rangeOf(expr.span))),
                      .text = stream.textOf(expr.span),
                      .array = array,
                      .op = op,
                      .bytes = bytes});
    lastUses_.emplace_back();
  }
  lastUses_[found->second] = ++clock_;
  if (threads_.assumed.any() && (threads_.active & threads_.assumed).any()) site(found->second).assumed = true;
  return found->second;
}

void Recorder::assumeSince(std::uint64_t time) {
  if (time == clock_) return;
  threads_.spend(static_cast<std::int64_t>(lastUses_.size() / 8));
  for (SiteId id = 0; id < lastUses_.size(); ++id) site(id).assumed |= lastUses_[id] > time;
}

void Recorder::record(TracedRequest request, const Request& pattern, RequestFacts facts) {
  mayPauseInTightLoop();
  if (++requestCount_ > requestLimit_)
    throw TooMuchWork(fmt::format("the block issues more than {} million requests", requestLimit_ / 1'000'000));
  request.pattern = builder_.intern(pattern);
  if (builder_.patternCount() > limits::distinctRequests)
    throw TooMuchWork(fmt::format("the block issues more than {} different requests", limits::distinctRequests));
  const int warp = request.warp;
  request.iteration = OptionalId(iterationOf(loops_.size(), warp, warp * warpLanes + lowestLane(pattern.active)));
  request.call = OptionalId(callAt(openCalls_.size()));
  request.assumed = orderUnknown_ || (threads_.doubted[warp] & pattern.active) != 0;
  request.moment = lockstep_.stamp();
  builder_.addRequest(request);

  facts.region = regionAt(open_.size());
  facts.fences = fences_;
  facts.jumps = jumps_;
  turns_[warp].facts.add(facts);
  turns_[warp].barriersAtLastRequest = builder_.warpBarriers(warp).size();
}

void Recorder::startRound(std::string_view variable, const Value& counter) {
  OpenLoop& loop = loops_.back();
  loop.variable = variable;
  loop.counter = counter;
  if (loop.lastIteration) loop.iterations = {};
  loop.lastIteration.reset();
}

/// The label of the running round of the `depth` outermost loops, as this thread sees their counters.
std::optional<IterationId> Recorder::iterationOf(std::size_t depth, int warp, int thread) {
  if (depth == 0) return std::nullopt;
  OpenLoop& loop = loops_[depth - 1];
  if (loop.iterations[warp]) return loop.iterations[warp];
  const std::optional<IterationId> outer = iterationOf(depth - 1, warp, thread);
  if (loop.variable.empty() || !loop.counter.isKnownAt(thread)) return outer;
  const std::int64_t value = loop.counter.signedAt(thread);
  if (!loop.lastIteration || iterations_[*loop.lastIteration].outer != outer ||
      iterations_[*loop.lastIteration].value != value) {
    const auto variable =
        static_cast<std::uint32_t>(std::ranges::find(loopVariables_, loop.variable) - loopVariables_.begin());
    if (variable == loopVariables_.size()) loopVariables_.emplace_back(loop.variable);
    threads_.spend(8);
    loop.lastIteration = static_cast<IterationId>(iterations_.size());
    iterations_.push_back({outer, variable, value});
  }
  return loop.iterations[warp] = loop.lastIteration;
}

RegionId Recorder::regionAt(std::size_t depth) {
  std::size_t made = depth;
  while (made > 0 && !open_[made - 1].id) --made;
  RegionId id = made == 0 ? 0 : *open_[made - 1].id;
  for (; made < depth; ++made) {
    facts_.regions.push_back({id, open_[made].round, open_[made].unrolling});
    open_[made].id = id = static_cast<RegionId>(facts_.regions.size() - 1);
  }
  return id;
}

/// The id of the call at this depth. It and the calls around it get their ids here if they have none yet.
std::optional<CallId> Recorder::callAt(std::size_t depth) {
  if (depth == 0) return std::nullopt;
  OpenCall& call = openCalls_[depth - 1];
  if (call.id) return call.id;
  const std::optional<CallId> caller = callAt(depth - 1);
  const auto [found, added] = callIds_.try_emplace(std::uint64_t{call.expr->id} << 32 | (caller ? *caller + 1 : 0),
                                                   static_cast<CallId>(calls_.size()));
  if (added) {
    calls_.push_back(Location::of(inFiles(reporter_.stream().rangeOf(call.expr->span))));
    calls_.back().caller = caller;
  }
  return call.id = found->second;
}

/// The builder orders the requests between two barriers warp by warp, so their facts are put in the same order.
void Recorder::endInterval() {
  builder_.addBlockBarrier();
  for (const int warp : threads_.all().warps()) {
    turns_[warp].facts.moveTo(facts_.requests);
    turns_[warp].hasWaited = false;
  }
}

void Recorder::blockBarrier() {
  threads_.spend(threads_.all().warpCount());
  endInterval();
}

void Recorder::meet(const Value& mask, WarpBarrier barrier) {
  std::array<WarpBarrier, warpLanes> groups;
  for (const int warp : threads_.active.warps()) {
    threads_.spend(1);
    if (turns_[warp].facts.size() == 0 && !turns_[warp].hasWaited) continue;
    std::size_t count = 0;
    for (LaneMask waiting = threads_.active[warp]; waiting != 0; waiting &= ~barrier.lanes) {
      const int thread = warp * warpLanes + lowestLane(waiting);
      barrier.lanes = mask.isKnownAt(thread) ? mask.at(thread) | laneBit(lowestLane(waiting)) : allLanes;
      groups[count++] = barrier;
    }
    // A warp reduction shuffles five times among the same lanes with no request between. Recording that once is enough.
    const std::span<const WarpBarrier> added = std::span(groups).first(count);
    const std::span<const WarpBarrier> passed = builder_.warpBarriers(warp);
    const bool repeats =
        passed.size() >= turns_[warp].barriersAtLastRequest + count && std::ranges::equal(added, passed.last(count));
    threads_.spend(std::ssize(added) * (repeats ? 2 : 30));
    if (repeats) continue;
    for (const WarpBarrier& group : added) builder_.addWarpBarrier(warp, group);
  }
}

void Recorder::syncCopies(const Expr& at, CopySync::Kind kind, std::uint32_t groupsLeft) {
  if (reporter_.muted || threads_.active.none()) return;
  commits_ += kind == CopySync::Kind::Commit ? 1 : 0;
  CopySync sync{.kind = kind,
                .groupsLeft = groupsLeft,
                .location = Location::of(inFiles(reporter_.stream().rangeOf(reporter_.visible(at).span))),
                .moment = lockstep_.stamp()};
  for (const int warp : threads_.active.warps()) {
    sync.warp = static_cast<std::uint16_t>(warp);
    sync.lanes = threads_.active[warp];
    if (!builder_.addCopySync(sync)) continue;
    threads_.spend(20);
    turns_[warp].hasWaited = true;
    turns_[warp].barriersAtLastRequest = builder_.warpBarriers(warp).size();
  }
}

bool Recorder::usesArray(std::optional<ArrayId> array) const {
  return std::ranges::find(builder_.sites(), array, &Site::array) != builder_.sites().end();
}

Recording Recorder::finish(TraceHeader& trace, const std::vector<ArrayId>& arrayIds) {
  builder_.reserveRequests(requestCount_);
  facts_.requests.reserve(requestCount_);
  endInterval();
  builder_.sortSites([&](SiteId id) { return std::pair(site(id).location.file, site(id).location.bytes->begin); });
  for (Site& each : builder_.sites()) {
    if (each.array) each.array = arrayIds[*each.array];
  }
  builder_.setLockstep(std::move(lockstep_).finish());
  trace.iterations = std::move(iterations_);
  trace.loopVariables = std::move(loopVariables_);
  trace.sources.calls = std::move(calls_);
  return {std::move(builder_), std::move(facts_)};
}

}  // namespace bankscope::script
