
#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <set>
#include <span>
#include <tuple>

#include "analysis/hazards/finders.h"
#include "analysis/hazards/lane_order.h"

namespace bankscope::hazards {
namespace {

/// More than anyone reads, and few enough that each can be explained at leisure.
constexpr std::size_t mostRaces = 200;

/// From the first byte that something touches to just past its last. It spares most reads a look at their cells.
struct Footprint {
  Address begin = std::numeric_limits<Address>::max();
  Address end = 0;

  void include(const Footprint& other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  bool meets(const Footprint& other) const { return begin < other.end && other.begin < end; }
};

Footprint footprintOf(const Request& request) {
  Footprint footprint;
  for (const int lane : LanesOf(servedLanes(request))) {
    footprint.include({request.address[lane], request.address[lane] + request.bytes});
  }
  return footprint;
}

/// The lanes of one warp that used a cell in one way.
struct Use {
  /// Just after the latest of their requests, as `LaneOrder` counts; 0 for none.
  RequestId time = 0;
  LaneMask lanes = 0;
};

/// Reads never clash with each other, nor do atomics, so several warps may have a use at once.
struct ConcurrentUse {
  Use latest;
  /// Left by an earlier warp, when a later one took over `latest`.
  Use foreign;
};

/// What the present barrier interval has done to the smallest piece of memory that any request takes. Older uses
/// stay in it, and are told by their time.
struct Cell {
  Use write;
  ConcurrentUse reads;
  ConcurrentUse atomics;
};

/// Needs the requests of an interval to come warp by warp, so that a request's number tells whose it is.
class RaceFinder {
 public:
  explicit RaceFinder(const Trace& trace) : trace_(trace) {
    int narrowest = widestAccess;
    for (const Site& site : trace.sites) narrowest = std::min(narrowest, site.bytes);
    cellShift_ = std::countr_zero(static_cast<unsigned>(narrowest));
    cells_.resize(endOfMemory(trace) >> cellShift_);
    for (const Request& pattern : trace.patterns) footprints_.push_back(footprintOf(pattern));
  }

  Races run(const std::stop_token& stop) {
    const auto count = static_cast<RequestId>(trace_.requests.size());
    for (RequestId begin = 0, end = 0; begin < count && !stop.stop_requested(); begin = end) {
      Footprint written;
      for (; end < count && trace_.requests[end].interval == trace_.requests[begin].interval; ++end) {
        if (writesMemory(trace_.siteOf(end).op)) written.include(footprints_[trace_.requests[end].pattern]);
      }
      searchInterval(begin, end, written, stop);
    }
    return std::move(races_);
  }

 private:
  void searchInterval(RequestId begin, RequestId end, const Footprint& written, const std::stop_token& stop) {
    intervalStart_ = begin;
    for (current_ = begin; current_ < end && !stop.stop_requested(); ++current_) {
      const TracedRequest& request = trace_.requests[current_];
      if (current_ == begin || request.warp != trace_.requests[warpStart_].warp) {
        warpStart_ = current_;
        pass({.lanes = allLanes});
      } else {
        const std::vector<WarpBarrier>& barriers = trace_.warpBarriers[request.warp];
        for (auto i = trace_.requests[current_ - 1].warpInterval; i < request.warpInterval; ++i) pass(barriers[i]);
      }
      const Footprint& footprint = footprints_[request.pattern];
      if (footprint.meets(written) && footprint.end >> cellShift_ <= cells_.size() && isCertain(trace_, request)) {
        visit(request);
      }
    }
  }

  /// A shuffle or vote promises no order of memory, but what was read before one is nearly always what it passes on.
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
    // Lanes of one store that meet do not rely on lockstep: one of them wins on every GPU.
    if (cell.write.time == current_ + 1) {
      cell.write.lanes |= laneBit(lane_);
      return;
    }
    checkWrite(cell);
    check(cell, cell.reads, readOrder_);
    check(cell, cell.atomics, writeOrder_);
    cell.write = {current_ + 1, laneBit(lane_)};
  }

  /// Writing what is there already harms no one, and lets this thread read it without waiting for the others.
  void repeat(Cell& cell) const {
    if (cell.write.time > intervalStart_) join(cell.write, writeOrder_);
  }

  void record(ConcurrentUse& use, const LaneOrder& order) const {
    if (isForeign(use.latest)) use.foreign = use.latest;
    join(use.latest, order);
  }

  /// A use has one time, which would be too late for lanes that have passed a barrier since, so those are dropped.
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
    if (use.time <= intervalStart_) return;
    const LaneMask lanes =
        isForeign(use) ? use.lanes : order.unorderedFor(lane_, use.lanes & ~laneBit(lane_), use.time);
    if (lanes != 0) report(cell, use, lanes);
  }

  /// A compare-and-swap loop begins with a plain read, and a volatile read may watch a counter: both are meant.
  bool isIntentional(RequestId load, RequestId atomic) const {
    const Site& site = trace_.siteOf(atomic);
    if (groupOf(trace_.siteOf(load).op) != OpGroup::Load || groupOf(site.op) != OpGroup::Atomic) return false;
    return trace_.requests[load].isVolatile || (site.op == Op::AtomicCas && !site.estimate);
  }

  void report(const Cell& cell, const Use& use, LaneMask lanes) {
    std::vector<Race>& list = isForeign(use) ? races_.acrossWarps : races_.withinWarps;
    const RequestId earlier = use.time - 1;
    const Key key{isForeign(use), trace_.requests[earlier].site, trace_.requests[current_].site};
    if (key == lastKey_ || list.size() == mostRaces) return;
    lastKey_ = key;
    if (!seen_.insert(key).second || isIntentional(earlier, current_) || isIntentional(current_, earlier)) return;
    const auto byte = static_cast<Address>(&cell - cells_.data()) << cellShift_;
    list.push_back({laneAccessAt(earlier, lanes, byte), {current_, lane_}, byte});
  }

  /// A use gathers lanes over several requests but names only the latest, so look back for the one that fits.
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

  /// Whether it is across warps, and the two sites.
  using Key = std::tuple<bool, SiteId, SiteId>;

  const Trace& trace_;
  int cellShift_ = 0;
  std::vector<Cell> cells_;
  std::vector<Footprint> footprints_;
  RequestId intervalStart_ = 0;
  RequestId warpStart_ = 0;
  RequestId current_ = 0;
  int lane_ = 0;
  /// How the present warp's earlier reads, and its earlier writes and atomics, are ordered.
  LaneOrder readOrder_;
  LaneOrder writeOrder_;
  std::set<Key> seen_;
  /// A clash mostly repeats for lane after lane, which this answers faster than `seen_`.
  std::optional<Key> lastKey_;
  Races races_;
};

}  // namespace

Races findRaces(const Trace& trace, const std::stop_token& stop) { return RaceFinder(trace).run(stop); }

}  // namespace bankscope::hazards
