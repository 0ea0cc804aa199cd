#include "script/record/recorder.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

namespace bankscope::script {

SiteId Recorder::siteFor(const Expr& at, std::optional<ArrayId> array, Op op, int bytes) {
  const Expr& expr = reporter_.visible(at);
  // One key from all four: the limits on tokens and arrays keep each within its bits.
  const std::uint64_t kind = static_cast<std::uint64_t>(op) << 5 | bytes;
  const auto [found, added] = siteIds_.try_emplace(
      (std::uint64_t{expr.id} << 22 | (array ? *array + 1 : 0)) << 10 | kind, static_cast<SiteId>(sites_.size()));
  if (added) {
    if (sites_.size() >= limits::sites)
      throw Fatal(DiagnosticCode::Limit, fmt::format("the script has more than {} sites", limits::sites));
    threads_.spend(expr.span.end - expr.span.begin + 500);
    const TokenStream& stream = reporter_.stream();
    sites_.push_back({.range = inFiles(stream.rangeOf(expr.span)),
                      .text = stream.textOf(expr.span),
                      .array = array,
                      .op = op,
                      .bytes = bytes});
    lastUses_.emplace_back();
  }
  lastUses_[found->second] = ++clock_;
  if (threads_.assumed.any() && (threads_.active & threads_.assumed).any()) sites_[found->second].assumed = true;
  return found->second;
}

void Recorder::assumeSince(std::uint64_t time) {
  if (time == clock_) return;
  threads_.spend(static_cast<std::int64_t>(sites_.size() / 8));
  for (std::size_t id = 0; id < sites_.size(); ++id) sites_[id].assumed |= lastUses_[id] > time;
}

void Recorder::record(SiteId site, int warp, const Request& pattern, CompilerFacts facts, LaneMask repeats) {
  if (++requestCount_ > limits::requests) {
    throw Fatal(
        DiagnosticCode::Limit,
        fmt::format("the block issues more than {} million requests; if this loop does end, give it a smaller bound",
                    limits::requests / 1'000'000));
  }
  facts.stretch = stretchAt(open_.size());
  facts.fences = fences_;
  facts.jumps = jumps_;
  pending_[warp].push_back({.site = site,
                            .pattern = patterns_.intern(pattern),
                            .interval = interval_,
                            .warpInterval = static_cast<std::uint32_t>(warpBarriers_[warp].size()),
                            .loopStep = stepOf(loops_.size(), warp, warp * warpLanes + lowestLane(pattern.active)),
                            .facts = facts,
                            .repeats = repeats,
                            .warp = static_cast<std::uint16_t>(warp),
                            .assumed = orderDoubted_ || (threads_.assumed[warp] & pattern.active) != 0});
}

void Recorder::startRound(std::string_view variable, Value counter) {
  OpenLoop& loop = loops_.back();
  loop.variable = variable;
  loop.counter = std::move(counter);
  if (loop.lastStep) loop.steps = {};
  loop.lastStep.reset();
}

/// Of the `depth` outermost loops.
std::optional<LoopStepId> Recorder::stepOf(std::size_t depth, int warp, int thread) {
  if (depth == 0) return std::nullopt;
  OpenLoop& loop = loops_[depth - 1];
  if (loop.steps[warp]) return loop.steps[warp];
  const std::optional<LoopStepId> outer = stepOf(depth - 1, warp, thread);
  if (loop.variable.empty() || !loop.counter.isKnownAt(thread)) return outer;
  const std::int64_t value = loop.counter.signedAt(thread);
  if (!loop.lastStep || steps_[*loop.lastStep].outer != outer || steps_[*loop.lastStep].value != value) {
    const auto variable =
        static_cast<std::uint32_t>(std::ranges::find(loopVariables_, loop.variable) - loopVariables_.begin());
    if (variable == loopVariables_.size()) loopVariables_.emplace_back(loop.variable);
    threads_.spend(8);
    loop.lastStep = static_cast<LoopStepId>(steps_.size());
    steps_.push_back({outer, variable, value});
  }
  return loop.steps[warp] = loop.lastStep;
}

std::uint32_t Recorder::stretchAt(std::size_t depth) {
  std::size_t made = depth;
  while (made > 0 && !open_[made - 1].id) --made;
  std::uint32_t id = made == 0 ? 0 : *open_[made - 1].id;
  for (; made < depth; ++made) {
    stretches_.push_back({id, open_[made].round});
    open_[made].id = id = static_cast<std::uint32_t>(stretches_.size() - 1);
  }
  return id;
}

void Recorder::flush() {
  for (const int warp : threads_.all().warps()) {
    requests_.insert(requests_.end(), pending_[warp].begin(), pending_[warp].end());
    pending_[warp].clear();
  }
}

void Recorder::blockBarrier() {
  threads_.spend(threads_.all().warpCount());
  flush();
  ++interval_;
}

void Recorder::meet(const Value& mask, WarpBarrier barrier) {
  for (const int warp : threads_.active.warps()) {
    threads_.spend(1);
    if (pending_[warp].empty()) continue;
    std::vector<WarpBarrier>& barriers = warpBarriers_[warp];
    const std::size_t before = barriers.size();
    for (LaneMask waiting = threads_.active[warp]; waiting != 0; waiting &= ~barrier.lanes) {
      const int thread = warp * warpLanes + lowestLane(waiting);
      barrier.lanes = mask.isKnownAt(thread) ? mask.at(thread) | laneBit(lowestLane(waiting)) : allLanes;
      barriers.push_back(barrier);
    }
    // A reduction meets the same lanes five times with no request between, and once is enough.
    const auto added = std::span(barriers).subspan(before);
    const bool repeats = before >= pending_[warp].back().warpInterval + added.size() &&
                         std::ranges::equal(added, std::span(barriers).subspan(before - added.size(), added.size()));
    threads_.spend(std::ssize(added) * (repeats ? 2 : 30));
    if (repeats) barriers.resize(before);
  }
}

bool Recorder::usesArray(ArrayId array) const { return std::ranges::find(sites_, array, &Site::array) != sites_.end(); }

void Recorder::finish(Trace& trace, const std::vector<ArrayId>& arrayIds) {
  requests_.reserve(requestCount_);
  flush();
  std::vector<SiteId> order(sites_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](SiteId id) { return std::pair(sites_[id].range.file, sites_[id].range.begin); });
  std::vector<SiteId> renumbered(sites_.size());
  for (const SiteId id : order) {
    renumbered[id] = static_cast<SiteId>(trace.sites.size());
    Site& moved = trace.sites.emplace_back(std::move(sites_[id]));
    if (moved.array) moved.array = arrayIds[*moved.array];

    if (moved.assumed || moved.unknownRequests > 0) trace.complete = false;
  }
  for (TracedRequest& request : requests_) request.site = renumbered[request.site];
  trace.requests = std::move(requests_);
  trace.patterns = std::move(patterns_).release();
  for (const int warp : threads_.all().warps()) trace.warpBarriers.push_back(std::move(warpBarriers_[warp]));
  trace.loopSteps = std::move(steps_);
  trace.loopVariables = std::move(loopVariables_);
  trace.stretches = std::move(stretches_);
}

}  // namespace bankscope::script
