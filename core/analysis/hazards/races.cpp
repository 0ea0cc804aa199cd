
#include <algorithm>
#include <bit>
#include <span>

#include "analysis/hazards/finders.h"
#include "analysis/hazards/lane_order.h"
#include "model/pausing.h"

namespace bankscope::hazards {
namespace {

/// The lanes of one warp that used a cell in one way.
struct Use {
  /// The number of their latest request plus one, which is a time as `LaneOrder` counts it. It is 0 if there was no
  /// use.
  RequestId time = 0;
  LaneMask lanes = 0;
};

/// Reads never race with each other, nor do atomics, so several warps may use a cell in these ways at once.
struct ConcurrentUse {
  Use latest;
  /// The use by an earlier warp, which is moved here when a later warp takes over `latest`.
  Use foreign;
};

/// The shadow state of one cell of memory, which is as wide as the trace's narrowest request. Cells are not cleared at
/// a barrier: a use from an earlier interval is recognised by its time, and ignored.
struct Cell {
  Use write;
  ConcurrentUse reads;
  ConcurrentUse atomics;
};

/// Replays a trace over shadow memory, one barrier interval at a time. The requests of an interval come warp by warp,
/// so a request's number alone tells whether it belongs to the present warp or to an earlier one.
class RaceFinder {
 public:
  RaceFinder(const Trace& trace, RaceLog& log) : trace_(trace), log_(log) {
    int narrowest = widestAccess;
    for (const Request& pattern : trace.patterns) narrowest = std::min(narrowest, pattern.bytes);
    cellShift_ = std::countr_zero(static_cast<unsigned>(narrowest));
    cells_.resize(endOfMemory(trace) >> cellShift_);
    for (const Request& pattern : trace.patterns) footprints_.push_back(footprintOf(pattern));
  }

  void run(const std::stop_token& stop) {
    const auto count = static_cast<RequestId>(trace_.requests.size());
    for (RequestId begin = 0, end = 0; begin < count && !shouldStopInTightLoop(stop); begin = end) {
      Footprint written;
      for (; end < count && trace_.requests[end].interval == trace_.requests[begin].interval; ++end) {
        if (writesMemory(trace_.siteOf(end).op)) written.include(footprints_[trace_.requests[end].pattern]);
      }
      const Interval interval = std::span(trace_.requests).subspan(begin, end - begin);
      if (written.end == 0 || std::ranges::any_of(clean_, [&](Interval each) { return isRepeat(interval, each); }))
        continue;
      hasMet_ = false;
      searchInterval(begin, end, written, stop);
      if (!hasMet_) clean_[cleanCount_++ % clean_.size()] = interval;
    }
  }

 private:
  using Interval = std::span<const TracedRequest>;

  /// The rounds of a loop mostly make the same requests, so an interval that repeats a clean one needs no search.
  static bool isRepeat(Interval interval, Interval earlier) {
    return std::ranges::equal(interval, earlier, [](const TracedRequest& a, const TracedRequest& b) {
      return a.pattern == b.pattern && a.site == b.site && a.warp == b.warp && a.warpInterval == b.warpInterval &&
             a.repeats == b.repeats && a.assumed == b.assumed;
    });
  }

  void searchInterval(RequestId begin, RequestId end, const Footprint& written, const std::stop_token& stop) {
    intervalStart_ = begin;
    for (current_ = begin; current_ < end && !shouldStopInTightLoop(stop); ++current_) {
      const TracedRequest& request = trace_.requests[current_];
      if (current_ == begin || request.warp != trace_.requests[warpStart_].warp) {
        warpStart_ = current_;
        pass({.lanes = allLanes});
      } else {
        const std::vector<WarpBarrier>& barriers = trace_.warpBarriers[request.warp];
        for (auto i = trace_.requests[current_ - 1].warpInterval; i < request.warpInterval; ++i) pass(barriers[i]);
      }
      // Most reads lie outside the span of their interval's writes, so their cells need not be checked.
      const Footprint& footprint = footprints_[request.pattern];
      if (footprint.meets(written) && footprint.end >> cellShift_ <= cells_.size() && isCertain(trace_, request)) {
        visit(request);
      }
    }
  }

  /// A shuffle or vote does not order memory. It is still taken to order earlier reads, because the value that it
  /// passes on is nearly always the one that was read.
  void pass(const WarpBarrier& barrier) {
    readOrder_.pass(barrier.lanes, current_);
    if (barrier.ordersMemory) writeOrder_.pass(barrier.lanes, current_);
  }

  void visit(const TracedRequest& request) {
    const Request& pattern = trace_.patterns[request.pattern];
    const OpGroup group = groupOf(pattern.op);
    for (const int lane : LanesOf(servedLanes(pattern))) {
      lane_ = lane;
      for (Cell& cell : std::span(cells_).subspan(pattern.address[lane] >> cellShift_, pattern.bytes >> cellShift_)) {
        if (group == OpGroup::Load) {
          read(cell);
        } else if (group == OpGroup::Atomic) {
          update(cell);
        } else if (hasLane(request.repeats, lane)) {
          repeat(cell);
        } else {
          write(cell);
        }
      }
    }
  }

  void read(Cell& cell) {
    checkWrite(cell);
    check(cell, cell.atomics, writeOrder_);
    record(cell.reads, readOrder_);
  }

  void update(Cell& cell) {
    checkWrite(cell);
    check(cell, cell.reads, readOrder_);
    record(cell.atomics, writeOrder_);
  }

  void write(Cell& cell) {
    // Lanes of one store that write the same cell do not rely on lockstep: one of them wins on every GPU.
    if (cell.write.time == current_ + 1) {
      cell.write.lanes |= laneBit(lane_);
      return;
    }
    checkWrite(cell);
    check(cell, cell.reads, readOrder_);
    check(cell, cell.atomics, writeOrder_);
    cell.write = {current_ + 1, laneBit(lane_)};
  }

  /// Handles a store of the value that the cell already holds. That harms no other thread, and lets this thread read
  /// the cell without waiting for the others.
  void repeat(Cell& cell) const {
    if (cell.write.time > intervalStart_) join(cell.write, writeOrder_);
  }

  void record(ConcurrentUse& use, const LaneOrder& order) const {
    if (isForeign(use.latest)) use.foreign = use.latest;
    join(use.latest, order);
  }

  /// Adds the present lane to a use. A use has only one time, which would be too late for the lanes that have passed a
  /// barrier since, so those lanes are dropped.
  void join(Use& use, const LaneOrder& order) const {
    use = {current_ + 1, laneBit(lane_) | order.withoutBarrierSince(use.lanes, use.time)};
  }

  bool isForeign(const Use& use) const { return use.time > intervalStart_ && use.time <= warpStart_; }

  void checkWrite(const Cell& cell) {
    const bool wroteItToo = cell.write.time > warpStart_ && hasLane(cell.write.lanes, lane_);
    if (!wroteItToo) check(cell, cell.write, writeOrder_);
  }

  void check(const Cell& cell, const ConcurrentUse& use, const LaneOrder& order) {
    check(cell, use.latest, order);
    check(cell, use.foreign, order);
  }

  void check(const Cell& cell, const Use& use, const LaneOrder& order) {
    if (use.time > intervalStart_) checkRecent(cell, use, order);
  }

  [[gnu::noinline]] void checkRecent(const Cell& cell, const Use& use, const LaneOrder& order) {
    const LaneMask lanes =
        isForeign(use) ? use.lanes : order.unorderedFor(lane_, use.lanes & ~laneBit(lane_), use.time);
    if (lanes != 0) report(cell, use, lanes);
  }

  /// Two races between a load and an atomic are intended: the plain read that begins a compare-and-swap loop, and a
  /// volatile read that watches a counter.
  bool isIntentional(RequestId load, RequestId atomic) const {
    const Site& site = trace_.siteOf(atomic);
    if (groupOf(trace_.siteOf(load).op) != OpGroup::Load || groupOf(site.op) != OpGroup::Atomic) return false;
    return trace_.requests[load].isVolatile || (site.op == Op::AtomicCas && !site.estimate);
  }

  void report(const Cell& cell, const Use& use, LaneMask lanes) {
    mayPauseInTightLoop();
    hasMet_ = true;
    const RaceScope scope = isForeign(use) ? RaceScope::Block : RaceScope::Warp;
    const RequestId earlier = use.time - 1;
    if (!log_.isNews(scope, earlier, current_) || isIntentional(earlier, current_) || isIntentional(current_, earlier))
      return;
    const auto byte = static_cast<Address>(&cell - cells_.data()) << cellShift_;
    log_.add(scope, {laneAccessAt(earlier, lanes, byte), {current_, lane_}, byte});
  }

  /// A use gathers lanes over several requests but remembers only the latest, so this looks back for the request that
  /// really touched the byte.
  LaneAccess laneAccessAt(RequestId latest, LaneMask lanes, Address byte) const {
    const OpGroup group = groupOf(trace_.siteOf(latest).op);
    for (RequestId id = latest + 1; id-- > intervalStart_;) {
      const Request& pattern = trace_.patternOf(id);
      if (groupOf(pattern.op) != group) continue;
      for (const int lane : LanesOf(lanes & servedLanes(pattern))) {
        if (byte - pattern.address[lane] < static_cast<Address>(pattern.bytes)) return {id, lane};
      }
    }
    return {latest, lowestLane(lanes)};
  }

  const Trace& trace_;
  RaceLog& log_;
  int cellShift_ = 0;
  std::vector<Cell> cells_;
  std::vector<Footprint> footprints_;
  RequestId intervalStart_ = 0;
  RequestId warpStart_ = 0;
  RequestId current_ = 0;
  int lane_ = 0;
  /// The latest intervals in which no two accesses met.
  std::array<Interval, 4> clean_;
  std::size_t cleanCount_ = 0;
  bool hasMet_ = false;
  /// How the present warp's earlier reads, and its earlier writes and atomics, are ordered.
  LaneOrder readOrder_;
  LaneOrder writeOrder_;
};

}  // namespace

void findRaces(const Trace& trace, RaceLog& log, const std::stop_token& stop) { RaceFinder(trace, log).run(stop); }

}  // namespace bankscope::hazards
