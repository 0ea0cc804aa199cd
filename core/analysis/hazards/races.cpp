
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

/// This is more races than anyone reads, and few enough that wording them all takes no noticeable time.
constexpr std::size_t mostRaces = 200;

/// The span from the first byte that is touched to just past the last. Most reads lie outside the span of their
/// interval's writes, so their cells need not be checked.
struct Footprint {
  Address begin = std::numeric_limits<Address>::max();
  /// Wider than an address, because `a[-1]` may end at 2^32.
  std::uint64_t end = 0;

  void include(const Footprint& other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
  bool meets(const Footprint& other) const { return begin < other.end && other.begin < end; }
};

Footprint footprintOf(const Request& request) {
  Footprint footprint;
  for (const int lane : LanesOf(servedLanes(request))) {
    footprint.include({request.address[lane], std::uint64_t{request.address[lane]} + request.bytes});
  }
  return footprint;
}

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
  explicit RaceFinder(const Trace& trace) : trace_(trace) {
    int narrowest = widestAccess;
    for (const Request& pattern : trace.patterns) narrowest = std::min(narrowest, pattern.bytes);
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
    if (use.time <= intervalStart_) return;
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
    std::vector<Race>& list = isForeign(use) ? races_.acrossWarps : races_.withinWarps;
    const RequestId earlier = use.time - 1;
    const Key key{isForeign(use), trace_.requests[earlier].site, trace_.requests[current_].site};
    if (key == lastKey_ || list.size() == mostRaces) return;
    lastKey_ = key;
    if (!seen_.insert(key).second || isIntentional(earlier, current_) || isIntentional(current_, earlier)) return;
    const auto byte = static_cast<Address>(&cell - cells_.data()) << cellShift_;
    list.push_back({laneAccessAt(earlier, lanes, byte), {current_, lane_}, byte});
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

  /// Identifies a race by whether it is across warps, and by its two sites.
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
  /// The same race mostly repeats for lane after lane, and this recognises that faster than `seen_` does.
  std::optional<Key> lastKey_;
  Races races_;
};

}  // namespace

Races findRaces(const Trace& trace, const std::stop_token& stop) { return RaceFinder(trace).run(stop); }

}  // namespace bankscope::hazards
